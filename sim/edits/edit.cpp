#include "sim/edits/edit.hpp"

#include "sim/edits/displacement.hpp"
#include "sim/edits/explosion.hpp"
#include "sim/heat/fire.hpp"
#include "sim/oozes/oozes.hpp"

namespace cairn::sim {
namespace {

struct Check {
  const Box& bounds;
  const Materials& materials;

  EditFault operator()(const Ignite& edit) const {
    if (!bounds.contains(edit.box)) return EditFault::outside_world;
    return edit.box.empty() ? EditFault::out_of_range : EditFault::none;
  }
  EditFault operator()(const Fill& edit) const {
    return materials.has(edit.material) ? (*this)(Ignite{edit.box}) : EditFault::unknown_material;
  }
  EditFault operator()(const Place& edit) const {
    for (const Placement& cell : edit.cells) {
      const EditFault fault = (*this)(Fill{{cell.pos, cell.pos}, cell.material});
      if (fault != EditFault::none) return fault;
    }
    return EditFault::none;
  }
  EditFault operator()(const Explode& edit) const {
    const bool in_range = edit.radius >= 1 && edit.radius <= Explode::widest_radius && edit.force >= 1 &&
                          edit.force <= Explode::greatest_force;
    return in_range ? (*this)(Ignite{{edit.centre, edit.centre}}) : EditFault::out_of_range;
  }
  EditFault operator()(const SetWind& edit) const {
    const bool in_range = Box::around({}, Wind::gale).contains(CellPos{edit.wind.x, 0, edit.wind.z});
    return in_range ? EditFault::none : EditFault::out_of_range;
  }
  EditFault operator()(const SteerOoze& edit) const {
    return Ooze::headings.contains(edit.heading) ? EditFault::none : EditFault::out_of_range;
  }
  EditFault operator()(const SpawnOoze& edit) const {
    if (!bounds.contains(edit.head)) return EditFault::outside_world;
    if (materials[edit.material].absorbs == air) return EditFault::unknown_material;
    if (edit.particles < 1 || edit.particles > Ooze::most_particles) return EditFault::out_of_range;
    return (*this)(SteerOoze{.heading = edit.heading});
  }
  EditFault operator()(const SetFocus& edit) const {
    return edit.regions && edit.regions->size() > Focus::most_regions ? EditFault::out_of_range : EditFault::none;
  }
};

struct Size {
  std::int64_t operator()(const Fill& edit) const { return edit.box.volume(); }
  std::int64_t operator()(const Ignite& edit) const { return edit.box.volume(); }
  std::int64_t operator()(const Place& edit) const { return std::ssize(edit.cells); }
  std::int64_t operator()(const Explode& edit) const { return Box::around({}, edit.radius).volume(); }
  std::int64_t operator()(const SetWind&) const { return 0; }
  std::int64_t operator()(const SpawnOoze& edit) const { return edit.particles; }
  std::int64_t operator()(const SteerOoze&) const { return 0; }
  std::int64_t operator()(const SetFocus&) const { return 0; }
};

struct Extent {
  std::vector<Box> operator()(const Fill& edit) const { return {edit.box}; }
  std::vector<Box> operator()(const Ignite& edit) const { return {edit.box}; }
  std::vector<Box> operator()(const Place& edit) const {
    std::vector<Box> cells;
    cells.reserve(edit.cells.size());
    for (const Placement& cell : edit.cells) cells.push_back({cell.pos, cell.pos});
    return cells;
  }
  std::vector<Box> operator()(const Explode& edit) const { return {Box::around(edit.centre, edit.radius)}; }
  std::vector<Box> operator()(const SetWind&) const { return {}; }
  std::vector<Box> operator()(const SpawnOoze& edit) const { return {{edit.head, edit.head}}; }
  std::vector<Box> operator()(const SteerOoze&) const { return {}; }
  std::vector<Box> operator()(const SetFocus&) const { return {}; }
};

struct Apply {
  const Tick& tick;
  const Materials& materials = tick.world.materials();

  /// Calls `write(column, the part of the box in one chunk)`. Where there is no column, only if `creates`.
  template <class Write>
  void by_chunk(const Box& box, bool creates, Write write) const {
    std::vector<Box> parts;
    box.for_each_chunk([&](ChunkPos chunk) {
      if (creates || !tick.world.chunk(chunk).is_blank()) parts.push_back(box.clipped(Box::of(chunk)));
    });
    constexpr std::int64_t cells_worth_sharing = 1 << 15;
    write_by_column(
        tick.world, tick.workers, std::span<const Box>(parts), [](const Box& b) { return b.low; }, write,
        box.volume() >= cells_worth_sharing ? 0 : SIZE_MAX);
  }

  void operator()(const Fill& edit) const {
    const Cell cell = materials.cell(edit.material, edit.variant);
    by_chunk(edit.box, edit.material != air, [&](Column& column, const Box& part) { column.fill(part, cell); });
  }
  void operator()(const Ignite& edit) const {
    by_chunk(edit.box, false, [&](Column& column, const Box& part) {
      part.for_each_cell([&](CellPos p) {
        const int spot = spot_of(p.x, p.z);
        column.set(spot, p.y, ignited(materials, column.at(spot, p.y)));
      });
      column.pack();
    });
  }
  void operator()(const Place& edit) const {
    for (const Placement& cell : edit.cells) {
      // Digging at nothing must not make a column.
      if (cell.material == air && tick.world.at(cell.pos) == Cell{}) continue;
      tick.world.set(cell.pos, materials.cell(cell.material, cell.variant));
    }
  }
  void operator()(const Explode& edit) const { explode(tick, edit); }
  void operator()(const SetWind& edit) const { tick.world.set_wind(edit.wind); }
  void operator()(const SpawnOoze& edit) const { tick.oozes->spawn(tick.world, edit); }
  void operator()(const SteerOoze& edit) const { tick.oozes->steer(tick, edit); }
  void operator()(const SetFocus& edit) const { tick.world.focus().set(edit.regions); }
};

}  // namespace

EditFault check(const Edit& edit, const Box& bounds, const Materials& materials) {
  return std::visit(Check{bounds, materials}, edit);
}

std::int64_t size_of(const Edit& edit) { return std::visit(Size{}, edit); }

std::vector<ColumnPos> columns_of(const Edit& edit, const Box& bounds) {
  std::vector<ColumnPos> columns;
  for (const Box& box : reach_of(edit))
    box.clipped(bounds).for_each_column([&](ColumnPos column) { columns.push_back(column); });
  return distinct(columns);
}

std::vector<Box> reach_of(const Edit& edit) { return std::visit(Extent{}, edit); }

bool places_any(const Edit& edit, const std::function<bool(MaterialId)>& holds) {
  if (const auto* fill = std::get_if<Fill>(&edit)) return holds(fill->material);
  const auto* place = std::get_if<Place>(&edit);
  return place != nullptr && std::ranges::any_of(place->cells, holds, &Placement::material);
}

void apply_edit(const Tick& tick, const Edit& edit, Displacement* displacement) {
  if (displacement != nullptr) displacement->make_way_for(edit);
  std::visit(Apply{tick}, edit);
}

}  // namespace cairn::sim
