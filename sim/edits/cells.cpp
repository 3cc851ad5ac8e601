#include "sim/edits/cells.hpp"

#include "sim/heat/fire.hpp"

namespace cairn::sim {
namespace {

/// Calls `write(column, the part of the box in one chunk)`. Where there is no column, only if `creates`.
template <class Write>
void write_by_chunk(const Tick& tick, const Box& box, bool creates, Write write) {
  std::vector<Box> parts;
  box.for_each_chunk([&](ChunkPos chunk) {
    if (creates || !tick.world.chunk(chunk).is_blank()) parts.push_back(box.clipped(Box::of(chunk)));
  });
  constexpr std::int64_t cells_worth_sharing = 1 << 15;
  write_by_column(
      tick.world, tick.workers, std::span<const Box>(parts), [](const Box& b) { return b.low; }, write,
      box.volume() >= cells_worth_sharing ? 0 : SIZE_MAX);
}

}  // namespace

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
  write_by_chunk(tick, edit.box, edit.material != air,
                 [&](Column& column, const Box& part) { column.fill(part, cell); });
}

void perform(const Ignite& edit, const Tick& tick) {
  write_by_chunk(tick, edit.box, false, [&](Column& column, const Box& part) {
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
