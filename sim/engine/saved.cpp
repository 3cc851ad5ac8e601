// Taking a simulation's state out, hashing it, and going on from it. Nothing here knows one system from another.
#include <stdexcept>

#include "sim/engine/engine.hpp"

namespace cairn::sim {

Engine::Engine(Saved saved, Settings settings) : Engine(Empty{}, std::move(saved.scene), std::move(settings)) {
  Progress& progress = saved.progress;
  tick_ = progress.tick;
  settled_ticks_ = progress.settled_ticks;
  std::erase_if(scheduled_, [&](const TimedEdit& timed) { return timed.tick <= tick_; });
  if (progress.edited) note_edited();
  require_valid(SetWind{progress.wind});
  world_.set_wind(progress.wind);
  ledger_ = std::move(progress.ledger);
  objects_.restore(progress.objects, world_);
  for (const auto& [name, state] : progress.systems) {
    const auto phase = std::ranges::find(systems_.phases, name, &Phase::name);
    if (phase == systems_.phases.end()) throw std::invalid_argument("it has the state of an unknown system");
    StateReader reader(state);
    phase->system->restore(reader, world_);
    reader.finish();
  }
  require_valid(SetFocus{progress.focus});
  const Box& bounds = world_.bounds();
  // A save may list columns further out, where there is nothing to resume.
  std::erase_if(progress.paused, [&](ColumnPos column) { return !bounds.grown(chunk_edge).reaches(column); });
  world_.focus() = Focus(std::move(progress.focus), {progress.paused.begin(), progress.paused.end()});

  pager_.set_time(settled_ticks_ + tick_);
  if (progress.paged) pager_.start();
  const auto take = [&](std::vector<ChunkDiff> chunks) {
    Changes changes = world_.load(std::move(chunks), workers_);
    forget_unsaved();
    notice(pager_.after_loading(std::move(changes)));
  };
  take(std::move(saved.chunks));
  if (saved.more_chunks) saved.more_chunks(take);

  if (!std::ranges::all_of(progress.pending, [&](ColumnPos column) { return bounds.reaches(column); }))
    throw std::invalid_argument("a column with work is outside the world");
  Changes pending = as_if_changed(bounds, progress.pending);
  for (const ColumnPos column : progress.pending)
    pending.columns.push_back({column, WeightChange::of_whole_column(bounds)});
  // One that was saved before there were solves has all to be screened, and a paged one is not told of all it loads.
  if (!equilibrium_.was_restored() && solves_as_it_goes(scene_)) equilibrium_.screen_everything(world_);
  start(pending);
}

Progress Engine::progress() const {
  Progress progress{tick_,           settled_ticks_,           world_.wind(), ledger_,           {},
                    objects_.save(), world_.focus().regions(), edited_,       pager_.is_paging()};
  for (const Phase& phase : systems_.phases) {
    StateWriter writer;
    phase.system->save(writer);
    if (SavedState state = writer.take(); !state.empty()) progress.systems.emplace(phase.name, std::move(state));
  }
  if (!progress.paged) return progress;
  for (const Phase& phase : systems_.phases) phase.system->list_pending(progress.pending);
  progress.pending = world_.borders().clamp(std::move(progress.pending));
  progress.paused.assign(world_.focus().paused().begin(), world_.focus().paused().end());
  return progress;
}

std::uint64_t Engine::hash(std::vector<ChunkHash>* differing) {
  std::uint64_t hash = world_.hash(workers_, differing);
  for (const Phase& phase : systems_.phases) hash = phase.system->hash(hash);
  hash = objects_.hash(hash);
  if (const Focus::Regions& focus = world_.focus().regions()) {
    hash = combine(hash, focus->size());
    for (const Box& region : *focus) hash = combine(combine(hash, region.low), region.high);
  }
  const Wind wind = world_.wind();
  return wind == Wind{} ? hash : combine(hash, CellPos{wind.x, 0, wind.z});
}

}  // namespace cairn::sim
