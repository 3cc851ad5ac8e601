#include "sim/world/world.hpp"

#include <stdexcept>
#include <utility>

#include "sim/world/world_reader.hpp"
#include "sim/world/writes.hpp"

namespace cairn::sim {

World::World(const Box& bounds, Materials materials, const Edges& edges, std::shared_ptr<const Generator> generator,
             std::shared_ptr<Swap> swap)
    : borders_(bounds, edges),
      materials_(std::move(materials)),
      store_(bounds, materials_, std::move(generator), std::move(swap)) {
  const bool near = Box::around({}, farthest_origin).contains(bounds.low) &&
                    Box::around({}, farthest_origin + widest_world).contains(bounds.high);
  if (!near || bounds.empty() || !Box{{}, {widest_world, tallest_world, widest_world}}.contains(bounds.size())) {
    throw std::invalid_argument("the world's bounds are empty, too large or too far out");
  }
  if (!std::ranges::all_of(edges, [&](const Edge& edge) { return materials_.has(edge.material); })) {
    throw std::invalid_argument("an edge is of an unknown material");
  }
}

Column::Slot* World::find_slot(ChunkPos chunk) const {
  Column* column = store_.in_memory(chunk.column());
  return column != nullptr ? &column->slot_of(corner_of(chunk).y) : nullptr;
}

const Chunk& World::chunk(ChunkPos pos) const {
  const Column* column = find_column(pos.column());
  if (column == nullptr || pos.y < column->lowest_chunk() || pos.y > column->highest_chunk()) return Chunk::blank();
  return column->chunk(pos.y);
}

Cell World::at(CellPos pos) const { return WorldReader(*this).at(pos); }

bool World::is_known_blank(ChunkPos pos) const {
  if (!bounds().reaches(pos)) return true;
  if (const Column::Slot* slot = find_slot(pos)) return slot->readable->is_blank();
  return (generator() == nullptr || corner_of(pos).y > generator()->highest()) && !store_.altered().contains(pos);
}

std::vector<ChunkPos> World::filled_chunks() const {
  std::vector<ChunkPos> filled(store_.altered().begin(), store_.altered().end());
  append(filled, stale_hashes_);
  sort_and_merge(filled);
  std::erase_if(filled, [&](ChunkPos pos) {
    const Column::Slot* slot = find_slot(pos);
    return slot != nullptr && !slot->owned && slot->generated_checksum == 0;
  });
  return filled;
}

std::vector<const Column*> World::columns() const {
  std::vector<const Column*> all;
  for (const ChunkPos chunk : filled_chunks()) {
    if (all.empty() || all.back()->pos() != chunk.column()) all.push_back(find_column(chunk.column()));
  }
  return all;
}

std::vector<ChunkPos> World::chunks_within(const Box& region) const {
  std::vector<ChunkPos> chunks;
  if (generator() != nullptr) {
    region.clipped(bounds()).for_each_chunk([&](ChunkPos pos) { chunks.push_back(pos); });
  } else {
    chunks = filled_chunks();
  }
  std::erase_if(chunks, [&](ChunkPos pos) { return !region.reaches(pos) || chunk(pos).is_blank(); });
  return chunks;
}

Column& World::open_column(ColumnPos pos) {
  CAIRN_ASSERT(!Workers::is_in_loop(), "columns are opened before a parallel loop, not within it");
  assert_within_reach(pos);
  Column*& column = opened_[pos];
  if (column == nullptr) column = &store_.open(pos);
  if (assertions_on) column->is_open_ = true;
  if (logging_ != Logging::none && std::exchange(column->logging_, logging_) == Logging::none)
    logged_.push_back(column);
  return *column;
}

std::vector<Rewrite> World::take_rewrites() {
  logging_ = Logging::none;
  std::ranges::sort(logged_, {}, &Column::pos);
  std::vector<Rewrite> all;
  for (Column* column : std::exchange(logged_, {})) {
    column->logging_ = Logging::none;
    append(all, std::exchange(column->rewrites_, {}));
  }
  return all;
}

Tally World::tallied() const {
  Tally sum;
  for (const auto& [pos, column] : opened_.entries()) {
    Tally own = column->tally_;
    sum.take_from(own);
  }
  return sum;
}

void World::exchange(std::span<const ChunkCopy> chunks, Workers& workers) {
  CAIRN_ASSERT(!snapshot_, "no chunk leaves a world while a snapshot shares its layers");
  const auto pos_of = [](const ChunkCopy& chunk) { return corner_of(chunk.pos); };
  const auto trade = [](Column& column, const ChunkCopy& chunk) { column.exchange(chunk.pos.y, *chunk.cells); };
  write_by_column(*this, workers, chunks, pos_of, trade, 16);
}

Changes World::collect_changes(Workers& workers) {
  if (opened_.empty()) return {};
  struct Collected {
    Changes changes;
    std::vector<ChunkPos> stale_hashes, unsaved;
    std::ptrdiff_t growth = 0;
  };
  const auto opened = opened_.take();
  const std::size_t batch = workers.batch_of(64);
  auto batches = workers.gather_batches<Collected>(std::span(opened), batch, [](auto columns, auto& collected) {
    auto& [changes, stale_hashes, unsaved, growth] = collected.emplace_back();
    changes.chunks.reserve(columns.size());
    changes.columns.reserve(columns.size());
    for (const auto& entry : columns) {
      entry.second->collect_changes(changes, stale_hashes, unsaved);
      growth += entry.second->recount();
    }
  });
  Changes all = std::exchange(batches.front().changes, {});
  if (batches.size() > 1 && !all.columns.empty()) all.columns.reserve(opened.size());
  for (auto& [changes, stale_hashes, unsaved, growth] : batches) {
    built_bytes_ += growth;
    store_.note_growth(growth);
    all.take_from(changes);
    append(stale_hashes_, stale_hashes);
    // A column that is evicted forgets that it is listed, and without saves nothing empties the list.
    if (unsaved_.size() + unsaved.size() > unsaved_.capacity()) {
      sort_and_merge(unsaved_);
      unsaved_.reserve(2 * (unsaved_.size() + unsaved.size()));
    }
    append(unsaved_, unsaved);
  }
  return all;
}

bool World::release(ColumnPos column) {
  CAIRN_ASSERT(stale_hashes_.empty() && opened_.empty(), "a world is hashed before any of it is evicted");
  if (!store_.needs_swapping(column)) return true;
  return !(snapshot_ && snapshot_->swapped_.contains(column)) && store_.swap_out(column);
}

}  // namespace cairn::sim
