#include "sim/edits/editing.hpp"

#include "sim/edits/displacement.hpp"

namespace cairn::sim {

void Editing::step(const Tick& tick) {
  Displacement displacement(tick.world);
  const auto apply = [&](const Edit& edit) {
    displacement.make_way_for(edit);
    apply_edit(tick, edit);
  };
  std::ranges::for_each(tick.traffic.scheduled, apply);
  for (const Edit& edit : tick.traffic.edits) {
    const ObjectId before = tick.objects.last_id();
    apply(edit);
    tick.traffic.spawned.push_back(tick.objects.last_id() != before ? tick.objects.last_id() : 0);
  }
}

}  // namespace cairn::sim
