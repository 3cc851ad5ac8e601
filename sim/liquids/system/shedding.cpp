#include "sim/liquids/system/shedding.hpp"

namespace cairn::sim::hydro {
namespace {

/// The lowest cell of the liquid that lies on a heavier one in the air.
std::optional<CellPos> find_rider(const World& world, MaterialId liquid, RunRef run) {
  const Materials& materials = world.materials();
  const auto [spot, bottom, top] = run.run();
  const Column& column = *world.find_column(run.tile->pos);
  const int floor = world.bounds().low.y;
  bool is_aloft = false;
  for (int y = floor + bottom + 1; y < floor + top; ++y) {
    const Cell below = column.at(spot, y - 1);
    const MaterialId id = column.material(spot, y);
    is_aloft |= !materials.is_liquid(below.material) || (id == below.material && below.level < full_level);
    if (is_aloft && id == liquid && materials[below.material].rank > materials[id].rank)
      return cell_at(run.tile->pos, spot, y);
  }
  return std::nullopt;
}

/// A cell with room beside one, from which its liquid can fall. Failing that, any air.
std::optional<CellPos> find_way_off(const Tick& tick, MaterialId liquid, CellPos pos) {
  World& world = tick.world;
  const auto has_room = [&](Cell cell) {
    return cell.material == air || (cell.material == liquid && cell.level < full_level);
  };
  const std::size_t first = tick.chance(Chance::Use::jet).at(pos).below(sides.size());
  std::optional<CellPos> found;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const CellPos to = world.borders().fold(pos + sides[(first + i) % sides.size()]);
    if (!world.bounds().contains(to) || !world.focus().covers(column_of(to))) continue;
    if (has_room(world.at(to)) && has_room(world.at(to - up))) return to;
    if (world.at(to).material == air) found = to;
  }
  return found;
}

void pour(World& world, CellPos from, CellPos to) {
  const Cell cell = world.at(from), met = world.at(to);
  const int units = std::min<int>(cell.level, full_level - met.level);
  Cell both = (met.material == air ? cell : met).holding(met.level + units);
  both.heat = blended(met.heat, cell.heat, units, both.level);
  world.shift(to, both);
  world.shift(from, cell.holding(cell.level - units));
}

}  // namespace

std::vector<ColumnPos> shed_from_streams(const Tick& tick, MaterialId liquid, std::span<Tile* const> tiles) {
  World& world = tick.world;
  std::vector<ColumnPos> written;
  for (Tile* tile : tiles) {
    for (int index = 0; tile->extents.has_falling && tile->extents.has_layers && index < tile->size(); ++index) {
      const RunRef run{tile, index};
      const auto rider =
          run[Node::falling] > 0 && has_other_liquid(run) ? find_rider(world, liquid, run) : std::nullopt;
      if (!rider) continue;
      const std::optional<CellPos> to = find_way_off(tick, liquid, *rider);
      if (!to) continue;
      pour(world, *rider, *to);
      written.insert(written.end(), {tile->pos, column_of(*to)});
    }
  }
  return distinct(written);
}

}  // namespace cairn::sim::hydro
