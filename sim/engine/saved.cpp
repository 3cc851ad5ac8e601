// Taking a simulation's state out, hashing it, and going on from it. Nothing here knows one system from another.
#include <stdexcept>

#include "sim/engine/engine.hpp"
#include "sim/structure/system/structure_system.hpp"

namespace cairn::sim {

Engine::Engine(Saved saved, Settings settings) : Engine(Empty{}, std::move(saved.scene), std::move(settings)) {
  Progress& progress = saved.progress;
  tick_ = progress.tick;
  settled_ticks_ = progress.settled_ticks;
  reset_at_ = progress.reset_at;
  has_start_ = saved.has_start;
  if (reset_at_ > tick_) throw std::invalid_argument("it was reset after its last tick");
  schedule(tick_ - reset_at_ + 1);
  if (progress.edited) note_edited();
  require_valid(SetWind{progress.wind});
  world_.set_wind(progress.wind);
  ledger_ = std::move(progress.ledger);
  restore_parts(progress);
  require_valid(SetFocus{progress.focus});
  const Box& bounds = world_.bounds();
  // A save may list columns further out, where there is nothing to resume.
  std::erase_if(progress.paused, [&](ColumnPos column) { return !bounds.grown(chunk_edge).reaches(column); });
  world_.focus() = Focus(std::move(progress.focus), {progress.paused.begin(), progress.paused.end()});

  const auto take = [&](std::vector<ChunkDiff> chunks) {
    Changes changes = world_.load(std::move(chunks), workers_);
    forget_unsaved();
    notice(parts_->pager.after_loading(std::move(changes)));
  };
  take(std::move(saved.chunks));
  if (saved.more_chunks) saved.more_chunks(take);

  if (!std::ranges::all_of(progress.pending, [&](ColumnPos column) { return bounds.reaches(column); }))
    throw std::invalid_argument("a column with work is outside the world");
  Changes pending = as_if_changed(bounds, progress.pending);
  for (const ColumnPos column : progress.pending)
    pending.columns.push_back({column, WeightChange::of_whole_column(bounds)});
  // One that was saved before there were solves has all to be screened, and a paged one is not told of all it loads.
  if (!parts_->equilibrium.was_restored() && solves_as_it_goes(scene_)) parts_->equilibrium.screen_everything(world_);
  start(pending);
}

void Engine::restore_parts(const Progress& progress) {
  parts_->objects.restore(progress.objects, world_);
  for (const auto& [name, state] : progress.systems) {
    const auto phase = std::ranges::find(parts_->systems.phases, name, &Phase::name);
    if (phase == parts_->systems.phases.end()) throw std::invalid_argument("it has the state of an unknown system");
    StateReader reader(state);
    phase->system->restore(reader, world_);
    reader.finish();
  }
  parts_->pager.set_time(time());
  if (progress.paged) parts_->pager.start();
}

Progress Engine::progress() const {
  Progress progress{
      tick_,   settled_ticks_,           world_.wind(), ledger_, {}, parts_->objects.save(), world_.focus().regions(),
      edited_, parts_->pager.is_paging()};
  progress.reset_at = reset_at_;
  for (const Phase& phase : parts_->systems.phases) {
    StateWriter writer;
    phase.system->save(writer);
    if (SavedState state = writer.take(); !state.empty()) progress.systems.emplace(phase.name, std::move(state));
  }
  if (!progress.paged) return progress;
  for (const Phase& phase : parts_->systems.phases) phase.system->list_pending(progress.pending);
  progress.pending = world_.borders().clamp(std::move(progress.pending));
  progress.paused.assign(world_.focus().paused().begin(), world_.focus().paused().end());
  return progress;
}

std::uint64_t Engine::hash(std::vector<ChunkHash>* differing) {
  std::uint64_t hash = world_.hash(workers_, differing);
  for (const Phase& phase : parts_->systems.phases) hash = phase.system->hash(hash, workers_);
  hash = parts_->objects.hash(hash);
  if (const Focus::Regions& focus = world_.focus().regions()) {
    hash = combine(hash, focus->size());
    for (const Box& region : *focus) hash = combine(combine(hash, region.low), region.high);
  }
  const Wind wind = world_.wind();
  return wind == Wind{} ? hash : combine(hash, CellPos{wind.x, 0, wind.z});
}

}  // namespace cairn::sim
