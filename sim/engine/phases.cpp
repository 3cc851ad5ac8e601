// The phases of a tick, in order.
#include "sim/automata/automaton.hpp"
#include "sim/automata/spread.hpp"
#include "sim/edits/displacement.hpp"
#include "sim/engine/engine.hpp"
#include "sim/flow/flow.hpp"
#include "sim/flow/rolling.hpp"
#include "sim/flow/seams.hpp"
#include "sim/flow/springs.hpp"
#include "sim/heat/fire.hpp"
#include "sim/heat/transitions.hpp"

namespace cairn::sim {

std::vector<Engine::RulePhase> Engine::make_rules(const World& world, const Scene& scene) {
  const Materials& materials = world.materials();
  scene.rules.validate(materials);
  std::array rules{
      RulePhase{"flow", Cause::fading, std::make_unique<Flow>(materials)},
      RulePhase{"edges", Cause::edges, std::make_unique<Seams>()},
      RulePhase{"rolling", Cause::edges, std::make_unique<Rolling>(materials)},
      RulePhase{"pressure", Cause::edges, std::make_unique<Pressure>(materials)},
      RulePhase{"springs", Cause::springs, std::make_unique<Springs>(materials)},
      RulePhase{"drains", Cause::drains, std::make_unique<Drains>(materials)},
      RulePhase{"reactions", Cause::reactions, std::make_unique<Reactions>(scene.reactions, world)},
      RulePhase{"heat", Cause::heat, std::make_unique<Conduction>(materials)},
      RulePhase{"transitions", Cause::heat, std::make_unique<Transitions>(materials)},
      RulePhase{"fire", Cause::fire, std::make_unique<Fire>(materials)},
      RulePhase{"quantity", Cause::rules, std::make_unique<Spread>(scene.rules, materials)},
      RulePhase{"rules", Cause::rules, std::make_unique<Automaton>(scene.rules, world)},
      RulePhase{"oozes", Cause::oozes, std::make_unique<Oozes>()},
  };
  return {std::make_move_iterator(rules.begin()), std::make_move_iterator(rules.end())};
}

TickResult Engine::run_phases(std::span<const Edit> edits, bool timed) {
  TickResult result;
  const Tick tick = make_tick(result.events);
  WakeList changed, conducted;
  const auto phase = [&](std::string_view name, Cause cause, auto work) {
    work();
    if (const Changes changes = world_.collect_changes(workers_); changes.any()) {
      ledger_.enter(cause, changes.tally);
      notice(changes);
      for (const ChunkChange& change : changes.chunks) changed.add(change.chunk, change.layers());
      for (const ChunkLayers& change : changes.conducted) conducted.add(change.chunk, change.layers);
      result.changed_cells += changes.cells;
    }
    if (timed) settings_.after_phase(name);
  };

  // Breaking comes first because it acts on the analysis with which the last tick ended.
  if (scene_.collapse)
    phase("breaking", Cause::breaking, [&] {
      if (structure_.alarmed() && analysis_can_wait()) examine();
      collapse_.break_failures(tick, structure_);
    });
  phase("edits", Cause::edits, [&] {
    Displacement displacement(world_);
    apply_due_edits(tick, &displacement);
    oozes_.take_spawned();
    for (const Edit& edit : edits) apply_edit(tick, edit, &displacement);
    result.spawned = oozes_.take_spawned();
    std::vector<ColumnPos> resumed = world_.focus().take_resumed();
    // A tile of flow overhangs the world's edge. Woken from outside, it would wake one further out each time.
    const ColumnPos low = column_of(world_.bounds().low), high = column_of(world_.bounds().high);
    for (ColumnPos& each : resumed) each = {std::clamp(each.x, low.x, high.x), std::clamp(each.z, low.z, high.z)};
    if (!resumed.empty()) notice(as_if_changed(world_, distinct(resumed)));
  });
  for (const RulePhase& each : rules_) phase(each.name, each.cause, [&] { each.rule->step(tick); });
  if (scene_.collapse) phase("falling", Cause::breaking, [&] { collapse_.move_pieces(tick, structure_); });
  phase("analysis", Cause::breaking, [&] {
    if (!analysis_can_wait()) structure_.update(workers_, result.events);
  });

  if (tick.number % Pressure::ticks_per_step == 0) currents_.forget();
  result.changed = changed.take();
  result.conducted = conducted.take();
  return result;
}

}  // namespace cairn::sim
