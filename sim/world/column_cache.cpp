#include "sim/world/column_cache.hpp"

#include <mutex>
#include <utility>

namespace cairn::sim {

ColumnCache::ColumnCache(const Box& bounds, const Materials& materials, std::shared_ptr<const Generator> generator,
                         std::shared_ptr<Shelf> shelf)
    : bounds_(bounds), materials_(materials), generator_(std::move(generator)), shelf_(std::move(shelf)) {}

Column* ColumnCache::find(ColumnPos pos) const {
  const std::shared_lock lock(mutex_);
  const auto found = columns_.find(pos);
  return found == columns_.end() ? nullptr : found->second.get();
}

Column& ColumnCache::load(ColumnPos pos) {
  Column* column = find(pos);
  if (column == nullptr) {
    // Outside the lock. Two threads may then make the same column, and the first to finish is kept.
    std::unique_ptr<Column> made = make(pos);
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = columns_.try_emplace(pos, std::move(made));
    column = entry->second.get();
    if (is_new) bytes_ += column->bytes();
  }
  column->last_used_.store(now_, std::memory_order_relaxed);
  return *column;
}

std::unique_ptr<Column> ColumnCache::make(ColumnPos pos) const {
  auto column = std::make_unique<Column>(pos, bounds_, materials_);
  for (LooseChunk& chunk : generator_->generate(pos)) {
    Column::Slot& slot = column->slot_of(corner_of(chunk.pos).y);
    slot.generated_checksum = chunk.cells->checksum(stored_planes);
    slot.owned = std::move(chunk.cells);
    slot.readable = slot.owned.get();
  }
  if (altered_in(pos).empty()) return column;
  for (const LooseChunk& difference : shelf_->get(pos)) {
    Chunk& cells = column->writable_chunk(difference.pos.y);
    cells.toggle(*difference.cells);
    Column::Slot& slot = column->slot_of(corner_of(difference.pos).y);
    slot.hash = share_of_hash(difference.pos, cells.checksum(stored_planes) ^ slot.generated_checksum);
  }
  return column;
}

void ColumnCache::note_altered(ChunkPos chunk, bool differs) {
  if (differs) {
    altered_.insert(chunk);
  } else {
    altered_.erase(chunk);
  }
}

std::vector<ChunkPos> ColumnCache::altered_in(ColumnPos column) const {
  return {altered_.lower_bound({column.x, INT32_MIN, column.z}), altered_.upper_bound({column.x, INT32_MAX, column.z})};
}

void ColumnCache::toggle_generated(std::span<const LooseChunk> chunks) const {
  for (const LooseChunk& generated : generator_->generate(chunks.front().pos.column())) {
    const auto same = std::ranges::find(chunks, generated.pos, &LooseChunk::pos);
    if (same != chunks.end()) same->cells->toggle(*generated.cells);
  }
}

std::vector<LooseChunk> ColumnCache::differences(std::span<const ChunkPos> chunks) const {
  std::vector<LooseChunk> copies;
  for (const ChunkPos pos : chunks) copies.push_back({pos});
  const ColumnPos pos = chunks.front().column();
  if (const Column* column = find(pos)) {
    for (const LooseChunk& copy : copies) copy.cells->toggle(column->chunk(copy.pos.y));
    toggle_generated(copies);
  } else if (!altered_in(pos).empty()) {
    for (LooseChunk& shelved : shelf_->get(pos)) {
      const auto same = std::ranges::find(copies, shelved.pos, &LooseChunk::pos);
      if (same != copies.end()) *same = std::move(shelved);
    }
  }
  return copies;
}

bool ColumnCache::shelve(const Column& column) {
  if (!column.changed_in_memory_) return true;
  const std::vector<ChunkPos> altered = altered_in(column.pos());
  return altered.empty() || (shelf_ && shelf_->put(column.pos(), differences(altered)));
}

std::vector<ColumnPos> ColumnCache::trim(std::size_t most_bytes, std::uint64_t spared,
                                         const std::function<bool(ColumnPos)>& is_pinned) {
  std::vector<std::pair<std::uint64_t, ColumnPos>> by_use;
  bytes_ = 0;
  for (const auto& [pos, column] : columns_) {
    bytes_ += column->bytes();
    if (column->last_used_ + spared <= now_ && !is_pinned(pos)) by_use.emplace_back(column->last_used_.load(), pos);
  }
  std::ranges::sort(by_use);
  std::vector<ColumnPos> dropped;
  for (const auto& [last_used, pos] : by_use) {
    if (bytes_ <= most_bytes) break;
    const Column& column = *columns_.at(pos);
    if (!shelve(column)) continue;
    bytes_ -= column.bytes();
    columns_.erase(pos);
    dropped.push_back(pos);
  }
  return dropped;
}

}  // namespace cairn::sim
