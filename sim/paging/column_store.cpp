#include "sim/paging/column_store.hpp"

#include <utility>

namespace cairn::sim {

ColumnStore::ColumnStore(const Box& bounds, const Materials& materials, std::shared_ptr<const Generator> generator,
                         std::shared_ptr<Swap> swap)
    : bounds_(bounds), materials_(materials), generator_(std::move(generator)), swap_(std::move(swap)) {}

const ColumnStore::Held* ColumnStore::find_held(ColumnPos pos) const {
  if (const Held* held = settled_.find(pos)) return held;
  const std::lock_guard lock(mutex_);
  const auto found = loaded_.find(pos);
  return found == loaded_.end() ? nullptr : &found->second;
}

Column* ColumnStore::in_memory(ColumnPos pos) const {
  const Held* held = find_held(pos);
  return held != nullptr ? held->column.get() : nullptr;
}

bool ColumnStore::touch(ColumnPos pos) {
  const Held* held = find_held(pos);
  if (held != nullptr) std::ignore = use(*held);
  return held != nullptr || is_air(pos);
}

Column& ColumnStore::load(ColumnPos pos) {
  const Held* held = find_held(pos);
  // Outside the lock. Two threads may then make the same column, and the first to finish is kept.
  return held != nullptr ? use(*held) : admit(generate(pos));
}

std::unique_ptr<Column> ColumnStore::generate(ColumnPos pos) const {
  CAIRN_ASSERT(bounds_.reaches(pos), "there is no column beyond the world");
  auto column = std::make_unique<Column>(pos, bounds_, materials_);
  if (!generator_) return column;
  for (ChunkCopy& chunk : generator_->generate(pos)) {
    Column::Slot& slot = column->slot_of(corner_of(chunk.pos).y);
    slot.generated_checksum = chunk.cells->checksum(stored_planes);
    slot.hold(std::move(chunk.cells));
  }
  return column;
}

Column& ColumnStore::admit(std::unique_ptr<Column> generated) {
  const ColumnPos pos = generated->pos();
  // A column that is in memory may never have been swapped out.
  if (const Held* held = find_held(pos)) return use(*held);
  if (is_altered(pos)) {
    for (ChunkCopy& swapped : swap_->get(pos)) {
      Column::Slot& slot = generated->slot_of(corner_of(swapped.pos).y);
      slot.hash = share_of_hash(swapped.pos, swapped.cells->checksum(stored_planes) ^ slot.generated_checksum);
      slot.hold(std::move(swapped.cells));
    }
  }
  generated->recount();
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = loaded_.try_emplace(pos, Held{std::move(generated)});
  if (is_new) bytes_ += entry->second.column->bytes();
  return use(entry->second);
}

void ColumnStore::settle() {
  CAIRN_ASSERT(!Workers::is_in_loop(), "the index of columns does not change within a parallel loop");
  for (auto entry = loaded_.begin(); entry != loaded_.end(); entry = loaded_.erase(entry))
    settled_[entry->first] = std::move(entry->second);
}

Column& ColumnStore::open(ColumnPos pos) {
  if (const Held* held = settled_.find(pos)) return use(*held);
  Column& column = load(pos);
  settle();
  return column;
}

void ColumnStore::preload(std::span<const ColumnPos> columns, Workers& workers) {
  workers.for_each(columns.size(), [&](std::size_t i) { find(columns[i]); });
  settle();
}

void ColumnStore::note_altered(ChunkPos chunk, bool differs) {
  if (differs) {
    altered_.insert(chunk);
  } else {
    altered_.erase(chunk);
  }
}

bool ColumnStore::is_altered(ColumnPos column) const {
  const auto first = altered_.lower_bound({column.x, INT32_MIN, column.z});
  return first != altered_.end() && first->column() == column;
}

std::vector<ChunkCopy> ColumnStore::copy_altered(const Column& column) const {
  std::vector<ChunkCopy> copies;
  for (int y = column.lowest_chunk(); y <= column.highest_chunk(); ++y) {
    const ChunkPos pos{column.pos().x, y, column.pos().z};
    if (altered_.contains(pos)) copies.push_back(ChunkCopy::of(pos, column.chunk(y)));
  }
  return copies;
}

void ColumnStore::toggle_generated(std::span<const ChunkCopy> chunks) const {
  if (!generator_ || chunks.empty()) return;
  for (const ChunkCopy& generated : generator_->generate(chunks.front().pos.column())) {
    const auto same = std::ranges::find(chunks, generated.pos, &ChunkCopy::pos);
    if (same != chunks.end()) same->cells->toggle(*generated.cells);
  }
}

std::vector<ChunkCopy> ColumnStore::apply_diffs(std::span<ChunkDiff> diffs) const {
  std::vector<ChunkCopy> copies;
  for (ChunkDiff& diff : diffs) copies.push_back({diff.pos, std::move(diff.bits)});
  toggle_generated(copies);
  return copies;
}

std::vector<ChunkDiff> ColumnStore::make_diffs(std::span<const ChunkPos> chunks, std::vector<ChunkCopy> copies) const {
  toggle_generated(copies);
  std::vector<ChunkDiff> diffs;
  for (const ChunkPos pos : chunks) {
    const auto copy = std::ranges::find(copies, pos, &ChunkCopy::pos);
    diffs.push_back(copy != copies.end() ? ChunkDiff{pos, std::move(copy->cells)} : ChunkDiff{pos});
  }
  return diffs;
}

std::vector<ChunkDiff> ColumnStore::diffs(std::span<const ChunkPos> chunks) const {
  const Column* column = in_memory(chunks.front().column());
  if (column == nullptr) return is_altered(chunks.front().column()) ? swapped_diffs(chunks) : make_diffs(chunks, {});
  std::vector<ChunkCopy> copies;
  for (const ChunkPos pos : chunks) copies.push_back(ChunkCopy::of(pos, column->chunk(pos.y)));
  return make_diffs(chunks, std::move(copies));
}

std::vector<ChunkDiff> ColumnStore::swapped_diffs(std::span<const ChunkPos> chunks) const {
  return make_diffs(chunks, swap_->get(chunks.front().column()));
}

void ColumnStore::age() {
  settle();
  ++now_;
}

bool ColumnStore::was_used(ColumnPos pos, std::uint64_t last_ages) const {
  const Held* held = find_held(pos);
  return held != nullptr && held->last_used + last_ages > now_;
}

std::vector<ColumnPos> ColumnStore::unused(std::uint64_t last_ages) {
  settle();
  std::vector<std::pair<std::uint64_t, ColumnPos>> by_use;
  for (const auto& [pos, held] : settled_.entries()) {
    if (held.last_used + last_ages <= now_) by_use.emplace_back(held.last_used, pos);
  }
  std::ranges::sort(by_use);
  std::vector<ColumnPos> ordered;
  ordered.reserve(by_use.size());
  for (const auto& entry : by_use) ordered.push_back(entry.second);
  return ordered;
}

bool ColumnStore::needs_swapping(ColumnPos pos) const { return in_memory(pos)->changed_in_memory_ && is_altered(pos); }

bool ColumnStore::swap_out(ColumnPos pos) {
  Column& column = *in_memory(pos);
  // As cells and not as diffs, which would take the terrain to be made again.
  if (!swap_ || !swap_->put(pos, copy_altered(column))) return false;
  column.changed_in_memory_ = false;
  return true;
}

void ColumnStore::drop(std::span<const ColumnPos> columns) {
  settle();
  ColumnMap<char> dropped;
  for (const ColumnPos pos : columns) {
    CAIRN_ASSERT(!needs_swapping(pos), "a changed column is swapped out before it is dropped");
    bytes_ -= in_memory(pos)->bytes();
    dropped[pos] = 1;
    has_dropped_ = true;
  }
  settled_.erase_if([&](ColumnPos pos) { return dropped.find(pos) != nullptr; });
}

}  // namespace cairn::sim
