#include "server/observe/census.hpp"

#include <spdlog/fmt/fmt.h>

#include "sim/automata/spread.hpp"
#include "sim/queries/figures.hpp"

namespace cairn::server {

Census take_census(const sim::World& world) {
  Census census{sim::count_holdings(world)};
  const auto& [cells, units, generated] = census.held;
  for (const sim::MaterialId id : world.materials().ids()) {
    if (cells[id] == 0) continue;
    census.cells[world.materials().name(id)] = cells[id];
    if (world.materials().is_liquid(id)) census.volume[world.materials().name(id)] = units[id];
  }
  return census;
}

void dump_cells(sim::Engine& simulation, std::ostream& out) {
  const sim::Materials& materials = simulation.world().materials();
  out << "x,y,z,material,level,generation,load,utilisation,stress,variant,burning,falling,temperature,quantity\n";
  for (const sim::Column* column : simulation.world().columns()) {
    simulation.examine(std::array{column->pos()});
    sim::FigureReader reader(simulation.world(), simulation.structure());
    std::vector<int> heights;
    sim::for_each_filled_layer(*column, [&](int y) { heights.push_back(y); });
    for (int spot = 0; spot < sim::layer_cells; ++spot) {
      for (const int y : heights) {
        const sim::Cell cell = column->at(spot, y);
        if (cell.material == sim::air) continue;
        const sim::CellPos pos = sim::cell_at(column->pos(), spot, y);
        out << fmt::format("{},{},{},{},", pos.x, pos.y, pos.z, materials.name(cell.material));
        if (const std::optional<sim::BlockFigures> block = reader.at(pos)) {
          out << fmt::format(",{},{},{},{}", block->generation, sim::to_double(block->load),
                             sim::to_double(block->utilisation), sim::to_double(block->stress));
        } else {
          out << fmt::format("{},,,,", cell.level);
        }
        out << fmt::format(",{},{:d},{:d},{},{}\n", cell.variant, cell.burn != 0, cell.falling(),
                           materials.degrees(cell.heat), sim::quantity_at(simulation.world(), pos));
      }
    }
  }
}

}  // namespace cairn::server
