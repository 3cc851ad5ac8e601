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

void perform(const Fill& edit, const Tick& tick) {
  const Cell cell = tick.world.materials().cell(edit.material, edit.variant);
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
    tick.world.set(cell.pos, tick.world.materials().cell(cell.material, cell.variant));
  }
}

}  // namespace cairn::sim
