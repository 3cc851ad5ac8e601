#include "sim/world/world.hpp"

#include <stdexcept>
#include <utility>

namespace cairn::sim {

World::World(const Box& bounds, Materials materials, const Edges& edges)
    : borders_(bounds, edges), materials_(std::move(materials)) {
  const bool near = Box::around({}, farthest_origin).contains(bounds.low) &&
                    Box::around({}, farthest_origin + widest_world).contains(bounds.high);
  if (!near || bounds.empty() || !Box{{}, {widest_world, tallest_world, widest_world}}.contains(bounds.size())) {
    throw std::invalid_argument("the world's bounds are empty, too large or too far out");
  }
  if (!std::ranges::all_of(edges, [&](const Edge& edge) { return materials_.has(edge.material); })) {
    throw std::invalid_argument("an edge is of an unknown material");
  }
}

const Column* World::find_column(ColumnPos pos) const {
  const auto found = columns_.find(pos);
  return found == columns_.end() ? nullptr : found->second.get();
}

std::vector<const Column*> World::columns() const {
  std::vector<const Column*> all;
  all.reserve(columns_.size());
  for (const auto& entry : columns_) all.push_back(entry.second.get());
  std::ranges::sort(all, {}, &Column::pos);
  return all;
}

const Chunk& World::chunk(ChunkPos pos) const {
  const Column* column = find_column(pos.column());
  if (column == nullptr || pos.y < column->lowest_chunk() || pos.y > column->highest_chunk()) return Chunk::blank();
  return column->chunk(pos.y);
}

Cell World::at(CellPos pos) const { return WorldReader(*this).at(pos); }

Column& World::open_column(ColumnPos pos) {
  if (!opened_.empty() && opened_.back()->pos() == pos) return *opened_.back();
  std::unique_ptr<Column>& column = columns_[pos];
  if (!column) column = std::make_unique<Column>(pos, bounds(), materials_);
  if (!std::exchange(column->opened_, true)) opened_.push_back(column.get());
  return *column;
}

void World::apply(std::span<const CellWrite> writes, Workers& workers) {
  if (writes.empty()) return;
  const auto pos_of = [](const CellWrite& write) { return write.pos; };
  write_by_column(*this, workers, writes, pos_of, [](Column& column, const CellWrite& write) {
    const int spot = spot_of(write.pos.x, write.pos.z);
    if (column.at(spot, write.pos.y) == write.before) column.set(spot, write.pos.y, write.after);
  });
}

void World::exchange(std::span<const LooseChunk> chunks, Workers& workers) {
  if (!loan_.empty()) throw std::logic_error("chunks cannot leave a world during a loan");
  const auto pos_of = [](const LooseChunk& chunk) { return corner_of(chunk.pos); };
  const auto trade = [](Column& column, const LooseChunk& chunk) { column.exchange(chunk.pos.y, *chunk.cells); };
  write_by_column(*this, workers, chunks, pos_of, trade, 16);
}

Changes World::collect_changes() {
  Changes changes;
  std::ranges::sort(opened_, {}, &Column::pos);
  for (Column* column : opened_) {
    column->opened_ = false;
    column->collect_changes(changes, stale_hashes_, unsaved_);
  }
  opened_.clear();
  return changes;
}

std::uint64_t World::hash(Workers& workers, std::vector<ChunkHash>* differing) {
  std::vector<std::uint64_t> differences(stale_hashes_.size());
  workers.for_each(stale_hashes_.size(), [&](std::size_t i) {
    Column::Slot& slot = slot_of(stale_hashes_[i]);
    const std::uint64_t fresh = share_of_hash(stale_hashes_[i], slot.readable->checksum(stored_planes));
    differences[i] = std::exchange(slot.hash, fresh) ^ fresh;
    slot.hash_is_stale = false;
  });
  for (std::size_t i = 0; i < differences.size(); ++i) {
    hash_ ^= differences[i];
    if (differing != nullptr && differences[i] != 0)
      differing->push_back({stale_hashes_[i], slot_of(stale_hashes_[i]).hash});
  }
  stale_hashes_.clear();
  return hash_;
}

std::vector<ChunkPos> World::filled_chunks() const {
  std::vector<ChunkPos> filled;
  for (const Column* column : columns()) {
    for (int y = column->lowest_chunk(); y <= column->highest_chunk(); ++y) {
      if (!column->chunk(y).is_blank()) filled.push_back({column->pos().x, y, column->pos().z});
    }
  }
  return filled;
}

std::vector<ChunkPos> World::take_unsaved() {
  for (const ChunkPos chunk : unsaved_) slot_of(chunk).unsaved = false;
  std::ranges::sort(unsaved_);
  return std::exchange(unsaved_, {});
}

std::span<const LooseChunk> World::lend(std::span<const ChunkPos> chunks) {
  if (!loan_.empty()) throw std::logic_error("a world can make one loan at a time");
  loan_.reserve(chunks.size());
  for (const ChunkPos chunk : chunks) {
    Chunk& borrower = *loan_.emplace_back(LooseChunk{chunk}).cells;
    if (const auto& owned = slot_of(chunk).owned) owned->lend_to(borrower);
  }
  return loan_;
}

std::vector<LooseChunk> World::end_loan() {
  for (const LooseChunk& chunk : loan_) {
    if (const auto& owned = slot_of(chunk.pos).owned) owned->take_back(*chunk.cells);
  }
  return std::exchange(loan_, {});
}

}  // namespace cairn::sim
