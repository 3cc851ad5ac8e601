#include "sim/oozes/ooze.hpp"

namespace cairn::sim {
namespace {

constexpr Box headings{{-1, 0, -1}, {1, 0, 1}};

void dissolve(const Tick& tick, ObjectId id, const Ooze& ooze) {
  for (const CellPos pos : ooze.cells) {
    const Cell cell = tick.world.at(pos);
    if (cell.living() && cell.material == ooze.material) tick.world.set(pos, tick.world.materials().broken(cell));
  }
  tick.report(ooze.death(id));
}

}  // namespace

bool Ooze::fits(const World& world) const {
  return unformed >= 0 &&
         fault_of(SpawnOoze{head, material, particles(), heading}, world.bounds(), world.materials()) ==
             EditFault::none &&
         std::ranges::adjacent_find(cells, std::greater_equal{}) == cells.end() &&
         std::ranges::all_of(cells, [&](CellPos pos) { return world.bounds().contains(pos); });
}

std::uint64_t Ooze::hash(std::uint64_t so_far) const {
  so_far = combine(combine(combine(so_far, head), heading), unformed);
  for (const CellPos pos : cells) so_far = combine(so_far, pos);
  return so_far;
}

EditFault fault_of(const SpawnOoze& edit, const Box& bounds, const Materials& materials) {
  if (!bounds.contains(edit.head)) return EditFault::outside_world;
  if (materials[edit.material].absorbs == air) return EditFault::unknown_material;
  const bool in_range =
      edit.particles >= 1 && edit.particles <= SpawnOoze::most_particles && headings.contains(edit.heading);
  return in_range ? EditFault::none : EditFault::out_of_range;
}

EditFault fault_of(const SteerOoze& edit, const Box&, const Materials&) {
  return headings.contains(edit.heading) ? EditFault::none : EditFault::out_of_range;
}

ObjectId perform(const SpawnOoze& edit, const Tick& tick) {
  if (!tick.world.materials().is_fluid(tick.world.at(edit.head).material)) return 0;
  return tick.objects.add(Ooze{edit.material, edit.head, edit.heading, {}, edit.particles * full_level});
}

void perform(const SteerOoze& edit, const Tick& tick) {
  ObjectRows<Ooze>& rows = tick.objects.rows<Ooze>();
  auto [entry, last] = edit.all ? std::pair(rows.begin(), rows.end()) : rows.equal_range(edit.id);
  while (entry != last) {
    auto& [id, row] = *entry;
    row.object.heading = edit.heading;
    row.asleep_in.reset();
    if (edit.dissolve) dissolve(tick, id, row.object);
    entry = edit.dissolve ? rows.erase(entry) : std::next(entry);
  }
}

}  // namespace cairn::sim
