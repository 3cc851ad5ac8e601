#include "sim/terrain/introductions.hpp"

namespace cairn::sim {

Changes Introductions::make(const World& world, const Changes& changes, std::uint64_t tick, Workers& workers) {
  if (tick > pruned_at_ + recent_ticks) {
    std::erase_if(changed_at_, [&](const auto& entry) { return entry.second + recent_ticks < tick; });
    pruned_at_ = tick;
  }
  std::vector<ColumnPos> strangers;
  const auto note = [&](ColumnPos column) {
    if (!changed_at_.insert_or_assign(column, tick).second) return;
    for_each_column_around(column, 1, [&](ColumnPos near) {
      if (world.bounds().reaches(near) && known_.insert(near).second) strangers.push_back(near);
    });
  };
  for (const ChunkChange& change : changes.chunks) note(change.chunk.column());
  for (const ChunkLayers& change : changes.conducted) note(change.chunk.column());
  world.preload(strangers, workers);
  Changes introduced = as_if_changed(world, strangers);
  std::erase_if(introduced.chunks, [&](const ChunkChange& change) { return world.chunk(change.chunk).is_blank(); });
  return introduced;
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
