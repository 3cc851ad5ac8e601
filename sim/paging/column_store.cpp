#include "sim/paging/column_store.hpp"

#include <mutex>
#include <utility>

namespace cairn::sim {
namespace {

std::vector<LooseChunk> copies_from(const Column& column, std::span<const ChunkPos> chunks) {
  std::vector<LooseChunk> copies = blank_chunks(chunks);
  for (const LooseChunk& copy : copies) copy.cells->toggle(column.chunk(copy.pos.y));
  return copies;
}

}  // namespace

ColumnStore::ColumnStore(const Box& bounds, const Materials& materials, std::shared_ptr<const Generator> generator,
                         std::shared_ptr<Swap> swap)
    : bounds_(bounds), materials_(materials), generator_(std::move(generator)), swap_(std::move(swap)) {}

Column* ColumnStore::find(ColumnPos pos) const {
  const std::shared_lock lock(mutex_);
  const auto found = columns_.find(pos);
  return found == columns_.end() ? nullptr : found->second.get();
}

bool ColumnStore::touch(ColumnPos pos) {
  const Column* column = find(pos);
  if (column != nullptr) column->last_used_.store(now_, std::memory_order_relaxed);
  return column != nullptr;
}

Column& ColumnStore::load(ColumnPos pos) {
  Column* column = find(pos);
  // Outside the lock. Two threads may then make the same column, and the first to finish is kept.
  if (column == nullptr) return admit(generate(pos));
  column->last_used_.store(now_, std::memory_order_relaxed);
  return *column;
}

std::unique_ptr<Column> ColumnStore::generate(ColumnPos pos) const {
  auto column = std::make_unique<Column>(pos, bounds_, materials_);
  if (!generator_) return column;
  for (LooseChunk& chunk : generator_->generate(pos)) {
    Column::Slot& slot = column->slot_of(corner_of(chunk.pos).y);
    slot.generated_checksum = chunk.cells->checksum(stored_planes);
    slot.owned = std::move(chunk.cells);
    slot.readable = slot.owned.get();
  }
  return column;
}

Column& ColumnStore::admit(std::unique_ptr<Column> generated) {
  const ColumnPos pos = generated->pos();
  // A column that is in memory may never have been swapped.
  if (find(pos) == nullptr && !altered_in(pos).empty()) {
    for (const LooseChunk& swapped : swap_->get(pos)) {
      Chunk& cells = generated->writable_chunk(swapped.pos.y);
      cells.swap(*swapped.cells);
      Column::Slot& slot = generated->slot_of(corner_of(swapped.pos).y);
      slot.hash = share_of_hash(swapped.pos, cells.checksum(stored_planes) ^ slot.generated_checksum);
    }
  }
  return insert(std::move(generated));
}

void ColumnStore::take_over(std::unique_ptr<Column> column) {
  const auto [x, z] = column->pos();
  for (int y = column->lowest_chunk(); const Column::Slot& slot : column->slots_)
    note_altered({x, y++, z}, slot.hash != 0);
  insert(std::move(column)).changed_in_memory_ = true;
}

Column& ColumnStore::insert(std::unique_ptr<Column> column) {
  column->recount();
  const ColumnPos pos = column->pos();
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = columns_.try_emplace(pos, std::move(column));
  if (is_new) bytes_ += entry->second->bytes();
  entry->second->last_used_.store(now_, std::memory_order_relaxed);
  return *entry->second;
}

void ColumnStore::note_altered(ChunkPos chunk, bool differs) {
  if (differs) {
    altered_.insert(chunk);
  } else {
    altered_.erase(chunk);
  }
}

std::vector<ChunkPos> ColumnStore::altered_in(ColumnPos column) const {
  return {altered_.lower_bound({column.x, INT32_MIN, column.z}), altered_.upper_bound({column.x, INT32_MAX, column.z})};
}

void ColumnStore::toggle_generated(std::span<const LooseChunk> chunks) const {
  if (!generator_ || chunks.empty()) return;
  for (const LooseChunk& generated : generator_->generate(chunks.front().pos.column())) {
    const auto same = std::ranges::find(chunks, generated.pos, &LooseChunk::pos);
    if (same != chunks.end()) same->cells->toggle(*generated.cells);
  }
}

std::vector<LooseChunk> ColumnStore::differences(std::span<const ChunkPos> chunks) const {
  const Column* column = find(chunks.front().column());
  if (column == nullptr && !altered_in(chunks.front().column()).empty()) return swapped_diffs(chunks);
  if (column == nullptr) return blank_chunks(chunks);
  std::vector<LooseChunk> copies = copies_from(*column, chunks);
  toggle_generated(copies);
  return copies;
}

std::vector<LooseChunk> ColumnStore::swapped_diffs(std::span<const ChunkPos> chunks) const {
  std::vector<LooseChunk> copies = blank_chunks(chunks), swapped = swap_->get(chunks.front().column());
  toggle_generated(swapped);
  for (LooseChunk& difference : swapped) {
    const auto same = std::ranges::find(copies, difference.pos, &LooseChunk::pos);
    if (same != copies.end()) *same = std::move(difference);
  }
  return copies;
}

bool ColumnStore::was_used(ColumnPos pos, std::uint64_t last_ages) const {
  const Column* column = find(pos);
  return column != nullptr && column->last_used_ + last_ages > now_;
}

std::vector<ColumnPos> ColumnStore::unused(std::uint64_t last_ages) const {
  std::vector<std::pair<std::uint64_t, ColumnPos>> by_use;
  for (const auto& [pos, column] : columns_) {
    if (column->last_used_ + last_ages <= now_) by_use.emplace_back(column->last_used_.load(), pos);
  }
  std::ranges::sort(by_use);
  std::vector<ColumnPos> ordered;
  ordered.reserve(by_use.size());
  for (const auto& entry : by_use) ordered.push_back(entry.second);
  return ordered;
}

bool ColumnStore::needs_swapping(ColumnPos pos) const {
  return find(pos)->changed_in_memory_ && !altered_in(pos).empty();
}

bool ColumnStore::swap_out(ColumnPos pos) {
  Column& column = *find(pos);
  // As cells and not as differences, which would take the terrain to be made again.
  if (!swap_ || !swap_->put(pos, copies_from(column, altered_in(pos)))) return false;
  column.changed_in_memory_ = false;
  return true;
}

void ColumnStore::drop(ColumnPos pos) {
  bytes_ -= find(pos)->bytes();
  columns_.erase(pos);
}

}  // namespace cairn::sim
