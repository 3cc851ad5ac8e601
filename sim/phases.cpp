// The phases of a tick, in order.
#include "sim/simulation.hpp"

namespace cairn::sim {

TickResult Simulation::step(std::span<const Edit> edits) {
  for (const Edit& edit : edits) require_valid(edit);
  ++tick_;
  TickResult result;
  const Tick tick = make_tick(result.events);
  WakeList changed;
  const auto phase = [&](std::string_view name, auto work) {
    work();
    const Changes changes = world_.collect_changes();
    notice(tick, changes);
    for (const ChunkChange& change : changes.chunks) changed.add(change.chunk, change.layers());
    result.changed_cells += changes.cells;
    settings_.after_phase(name);
  };

  // Breaking comes first because it acts on the analysis with which the last tick ended.
  if (collapses_) phase("breaking", [&] { collapse_.break_failures(tick, structure_); });
  phase("edits", [&] {
    apply_due_edits(tick);
    for (const Edit& edit : edits) apply_edit(tick, edit);
  });
  phase("flow", [&] { flow_.step(tick); });
  phase("pressure", [&] { pressure_.step(tick); });
  phase("springs", [&] { springs_.step(tick); });
  phase("reactions", [&] { reactions_.step(tick); });
  phase("fire", [&] { fire_.step(tick); });
  if (collapses_) phase("falling", [&] { collapse_.move_pieces(tick, structure_); });
  phase("analysis", [&] { structure_.update(workers_, result.events); });

  result.changed = changed.take();
  return result;
}

void Simulation::notice(const Tick& tick, const Changes& changes) {
  flow_.notice(changes);
  pressure_.notice(world_, changes);
  springs_.notice(tick, changes);
  reactions_.notice(changes);
  fire_.notice(world_, changes);
  structure_.notice(changes);
}

bool Simulation::at_rest() const {
  return scheduled_.empty() && flow_.at_rest() && pressure_.at_rest() && springs_.at_rest() && reactions_.at_rest() &&
         fire_.at_rest() && (!collapses_ || collapse_.at_rest(structure_));
}

}  // namespace cairn::sim
