#include "sim/edits/editing.hpp"

#include "sim/bodies/system/body_edits.hpp"
#include "sim/edits/displacement.hpp"

namespace cairn::sim {

void Editing::step(const Tick& tick) {
  Displacement displacement(tick.world);
  const auto apply = [&](const Edit& edit) {
    displacement.make_way_for(edit);
    const ObjectId made = apply_edit(tick, edit);
    extend_to_bodies(tick, edit);
    return made;
  };
  std::ranges::for_each(tick.traffic.scheduled, apply);
  for (const Edit& edit : tick.traffic.edits) tick.traffic.spawned.push_back(apply(edit));
}

}  // namespace cairn::sim
