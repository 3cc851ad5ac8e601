#include "sim/engine/introductions.hpp"

namespace cairn::sim {

namespace {

/// Calls `visit` for the columns that a rule may look at because of a change in this one, perhaps more than once.
template <class Visit>
void for_each_near(const Borders& borders, ColumnPos column, Visit visit) {
  const auto along = [&](ColumnPos from, std::size_t axis, auto reach) {
    // The last column before a wrapping edge may be narrow enough to see across.
    const int steps = borders.edge(axis).kind == Edge::Kind::wrap ? 2 : 1;
    reach(from);
    for (const std::size_t side : {axis, opposite(axis)}) {
      std::optional<ColumnPos> next = from;
      for (int step = 0; step < steps && (next = borders.beside(*next, side)); ++step) reach(*next);
    }
  };
  if (borders.bounds().reaches(column)) along(column, 0, [&](ColumnPos each) { along(each, 1, visit); });
}

}  // namespace

void Introductions::prune(std::uint64_t tick) {
  if (tick <= pruned_at_ + recent_ticks) return;
  std::erase_if(changed_at_, [&](const auto& entry) { return entry.second + recent_ticks < tick; });
  pruned_at_ = tick;
}

std::vector<ChunkPos> Introductions::make(const World& world, const Changes& changes, std::uint64_t tick,
                                          Workers& workers) {
  prune(tick);
  std::vector<ColumnPos> strangers;
  const auto note = [&](ColumnPos column) {
    if (!changed_at_.insert_or_assign(column, tick).second) return;
    for_each_near(world.borders(), column, [&](ColumnPos near) {
      if (known_.insert(near).second) strangers.push_back(near);
    });
  };
  for (const ChunkChange& change : changes.chunks) note(change.chunk.column());
  for (const ChunkLayers& change : changes.conducted) note(change.chunk.column());
  world.preload(strangers, workers);
  std::vector<ChunkPos> chunks;
  for (const ChunkChange& change : as_if_changed(world, strangers).chunks) {
    if (!world.chunk(change.chunk).is_blank()) chunks.push_back(change.chunk);
  }
  return chunks;
}

bool Introductions::forget(const World& world, ColumnPos column, std::uint64_t tick) {
  prune(tick);
  bool is_calm = true;
  for_each_near(world.borders(), column, [&](ColumnPos near) { is_calm = is_calm && !changed_at_.contains(near); });
  if (is_calm) known_.erase(column);
  return is_calm;
}

std::set<ColumnPos> Introductions::recent(std::uint64_t tick) const {
  std::set<ColumnPos> columns;
  for (const auto& [column, changed_at] : changed_at_) {
    if (changed_at + recent_ticks >= tick) columns.insert(column);
  }
  return columns;
}

Changes as_if_changed(const World& world, std::span<const ColumnPos> columns) {
  Changes changes;
  for (const auto [x, z] : columns) {
    for (int y = chunk_index(world.bounds().low.y); y <= chunk_index(world.bounds().high.y); ++y) {
      changes.chunks.push_back(all_of({x, y, z}));
    }
  }
  return changes;
}

}  // namespace cairn::sim
