#include "sim/edits/cells.hpp"

#include "sim/heat/fire.hpp"

namespace cairn::sim {

EditFault fault_of(const Ignite& edit, const Box& bounds, const Materials&) {
  if (!bounds.contains(edit.box)) return EditFault::outside_world;
  return edit.box.empty() ? EditFault::out_of_range : EditFault::none;
}

EditFault fault_of(const Fill& edit, const Box& bounds, const Materials& materials) {
  return materials.has(edit.material) ? fault_of(Ignite{edit.box}, bounds, materials) : EditFault::unknown_material;
}

EditFault fault_of(const Place& edit, const Box& bounds, const Materials& materials) {
  for (const Placement& cell : edit.cells) {
    const EditFault fault = fault_of(Fill{{cell.pos, cell.pos}, cell.material}, bounds, materials);
    if (fault != EditFault::none) return fault;
  }
  return EditFault::none;
}

EditFault fault_of(const Restore& edit, const Box& bounds, const Materials& materials) {
  for (const Placement& cell : edit.place.cells) {
    if (!bounds.contains(cell.pos)) return EditFault::outside_world;
    if (cell.material != outside && !materials.has(cell.material)) return EditFault::unknown_material;
  }
  return EditFault::none;
}

void perform(const Restore& edit, const Tick& tick) {
  // The heat around what burned would light it again.
  constexpr int reach_of_heat = 2;
  World& world = tick.world;
  const auto cool = [&](CellPos pos) {
    Cell cell = world.at(pos);
    if (cell.heat <= 0 || cell.burn != 0 || world.materials()[cell.material].heat > 0) return;
    cell.heat = 0;
    world.set(pos, cell);
  };
  for (const Placement& cell : edit.place.cells) {
    tick.traffic.deeds.push_back({cell.pos, edit.player, Deed::Kind::undoing});
    const Cell old = world.at(cell.pos);
    if (cell.material != outside) world.set(cell.pos, world.materials().cell(cell.material, cell.variant, cell.level));
    if (old.heat > 0) Box::around(cell.pos, reach_of_heat).clipped(world.bounds()).for_each_cell(cool);
  }
}

void perform(const Fill& edit, const Tick& tick) {
  const Cell cell = tick.world.materials().cell(edit.material, edit.variant, edit.level);
  const auto fill = [&](Column& column, const Box& part) { column.fill(part, cell); };
  write_by_chunk(tick.world, tick.workers, edit.box, fill, edit.material != air);
}

void perform(const Ignite& edit, const Tick& tick) {
  write_by_chunk(tick.world, tick.workers, edit.box, [&](Column& column, const Box& part) {
    part.for_each_cell([&](CellPos p) {
      const int spot = spot_of(p.x, p.z);
      column.set(spot, p.y, ignited(tick.world.materials(), column.at(spot, p.y)));
    });
    column.pack();
  });
}

void perform(const Place& edit, const Tick& tick) {
  for (const Placement& cell : edit.cells) {
    // Digging at nothing must not make a column.
    if (cell.material == air && tick.world.at(cell.pos) == Cell{}) continue;
    tick.world.set(cell.pos, tick.world.materials().cell(cell.material, cell.variant, cell.level));
  }
}

}  // namespace cairn::sim
