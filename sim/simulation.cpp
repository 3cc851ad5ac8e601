#include "sim/simulation.hpp"

#include <set>
#include <stdexcept>
#include <utility>

namespace cairn::sim {

Simulation::Simulation(Scene scene, Settings settings)
    : settings_(std::move(settings)),
      seed_(scene.seed),
      collapses_(scene.collapse),
      scheduled_(std::make_move_iterator(scene.edits.begin()), std::make_move_iterator(scene.edits.end())),
      workers_(settings_.threads),
      world_(scene.bounds, std::move(scene.materials)),
      springs_(world_.materials()),
      flow_(world_.materials()),
      pressure_(world_.materials()),
      reactions_(std::move(scene.reactions), world_.materials()),
      structure_(world_) {
  for (const TimedEdit& timed : scheduled_) require_valid(timed.edit);
  std::ranges::stable_sort(scheduled_, {}, &TimedEdit::tick);
  std::vector<Event> unheard;
  const Tick tick = make_tick(unheard);
  apply_due_edits(tick);
  notice(tick, world_.collect_changes());
  settings_.after_phase("edits");
  structure_.update(workers_, unheard);
  settings_.after_phase("analysis");
}

Tick Simulation::make_tick(std::vector<Event>& events) {
  return {tick_, seed_, world_, workers_, *settings_.kernels, events};
}

void Simulation::require_valid(const Edit& edit) const {
  if (check(edit, world_.bounds(), world_.materials()) != EditFault::none) {
    throw std::invalid_argument("an edit is outside the world, out of range, or of an unknown material");
  }
}

void Simulation::apply_due_edits(const Tick& tick) {
  for (; !scheduled_.empty() && scheduled_.front().tick <= tick_; scheduled_.pop_front()) {
    apply_edit(tick, scheduled_.front().edit);
  }
}

std::uint64_t Simulation::hash() { return combine(world_.hash(workers_), collapse_.hash(structure_)); }

std::vector<Problem> Simulation::what_if(const Place& edit) {
  require_valid(edit);
  std::set<std::pair<FailureKind, Box>> known;
  for (const Problem& problem : problems()) known.emplace(problem.kind, problem.place);
  const bool was_alarmed = structure_.alarmed();

  // The analysis is a function of the cells, so putting them back puts it back. No other rule hears of either change.
  std::vector<Event> unheard;
  const auto analyse = [&] {
    structure_.notice(world_.collect_changes());
    structure_.update(workers_, unheard);
  };
  std::vector<Cell> originals;
  originals.reserve(edit.cells.size());
  for (const Placement& cell : edit.cells) originals.push_back(world_.at(cell.pos));
  apply_edit(make_tick(unheard), edit);
  analyse();
  std::vector<Problem> added = problems();
  for (std::size_t i = 0; i < originals.size(); ++i) world_.set(edit.cells[i].pos, originals[i]);
  analyse();
  structure_.set_alarmed(was_alarmed);

  std::erase_if(added, [&](const Problem& problem) { return known.contains({problem.kind, problem.place}); });
  return added;
}

void Simulation::wake_everything() {
  Changes everything;
  for (const Column* column : world_.columns()) {
    for (int y = column->lowest_chunk(); y <= column->highest_chunk(); ++y) {
      ChunkChange& change = everything.chunks.emplace_back(ChunkChange{{column->pos().x, y, column->pos().z}});
      change.layers_by_part.fill(all_layers);
      change.solid_layers = all_layers;
    }
  }
  std::vector<Event> unheard;
  notice(make_tick(unheard), everything);
  structure_.set_alarmed(true);
}

}  // namespace cairn::sim
