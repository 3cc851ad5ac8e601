// Taking a simulation's state out, and going on from it.
#include <stdexcept>

#include "sim/engine/engine.hpp"

namespace cairn::sim {
namespace {

void require(bool met, const char* problem) {
  if (!met) throw std::invalid_argument(problem);
}

bool lies_within(const LooseChunk& chunk, const Box& bounds) {
  if (!bounds.reaches(chunk.pos)) return false;
  if (bounds.contains(Box::of(chunk.pos))) return true;
  bool clean = true;
  Box::of(chunk.pos).for_each_cell([&](CellPos pos) {
    clean &=
        bounds.contains(pos) || chunk.cells->layer(material_plane, within_chunk(pos.y))[spot_of(pos.x, pos.z)] == air;
  });
  return clean;
}

}  // namespace

Changes fill_with(World& world, std::span<const LooseChunk> chunks, Workers& workers) {
  const auto strays = workers.gather<ChunkPos>(chunks, 16, [&](const LooseChunk& chunk, std::vector<ChunkPos>& found) {
    if (!lies_within(chunk, world.bounds())) found.push_back(chunk.pos);
  });
  require(strays.empty(), "a chunk reaches outside the world");
  world.exchange(chunks, workers);
  Changes changes = world.collect_changes(workers);
  for (std::uint32_t id = 0; id < changes.placed.size(); ++id) {
    require(!changes.placed[id] || world.materials().has(id), "a chunk holds an unknown material");
  }
  return changes;
}

Engine::Engine(Saved saved, Settings settings) : Engine(Empty{}, std::move(saved.scene), std::move(settings)) {
  Progress& progress = saved.progress;
  tick_ = progress.tick;
  settled_ticks_ = progress.settled_ticks;
  std::erase_if(scheduled_, [&](const TimedEdit& timed) { return timed.tick <= tick_; });
  if (progress.edited) note_edited();
  if (progress.paged && world_.cache() == nullptr) start_paging();
  require_valid(SetWind{progress.wind});
  world_.set_wind(progress.wind);
  ledger_ = std::move(progress.ledger);
  collapse_ = Collapse(std::move(progress.collapse), world_.bounds());
  oozes_.restore(std::move(progress.oozes), world_);
  require_valid(SetFocus{progress.focus});
  const Box near = world_.bounds().grown(chunk_edge);
  // A save may list columns further out, where there is nothing to resume.
  std::erase_if(progress.paused, [&](ColumnPos column) { return !near.reaches(column); });
  world_.focus() = Focus(std::move(progress.focus), {progress.paused.begin(), progress.paused.end()});

  const auto take = [&](std::vector<LooseChunk> chunks) {
    const Changes changes = fill_with(world_, chunks, workers_);
    chunks.clear();
    forget_unsaved();
    if (world_.cache() == nullptr) return notice(changes);
    notice({.warm = changes.warm, .placed = changes.placed | on_demand_materials(scene_)});
    if (world_.cache()->bytes() > settings_.memory_cap) trim_memory(settings_.memory_cap, false);
  };
  take(std::move(saved.chunks));
  if (saved.more_chunks) saved.more_chunks(take);

  // Not before, since trimming would analyse their columns without the chunks that are still to come.
  for (const auto& [pos, weight] : progress.impacts) {
    require(world_.bounds().contains(pos) && weight >= 0, "an impact is outside the world or out of range");
    world_.open_column(column_of(pos));
  }
  structure_.set_impacts(std::move(progress.impacts));
  world_.collect_changes(workers_);

  Changes restless = as_if_changed(world_, progress.restless);
  for (const ColumnPos column : progress.restless) {
    require(world_.cache() != nullptr && world_.bounds().reaches(column), "a restless column is outside the world");
    restless.columns.push_back({column, {Footprint::whole(), {}, world_.bounds().low.y, world_.bounds().high.y}});
  }
  start(restless);
}

Progress Engine::progress() const {
  const std::set<ColumnPos>& paused = world_.focus().paused();
  Progress progress{tick_,          settled_ticks_,           world_.wind(),
                    ledger_,        collapse_.state(),        structure_.impacts(),
                    oozes_.state(), world_.focus().regions(), edited_};
  if (world_.cache() == nullptr || tick_ < listed_from_) return progress;
  progress.paged = true;
  progress.restless = restless_columns();
  progress.paused.assign(paused.begin(), paused.end());
  return progress;
}

}  // namespace cairn::sim
