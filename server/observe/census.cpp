#include "server/observe/census.hpp"

#include <spdlog/fmt/fmt.h>

#include "sim/automata/spread.hpp"
#include "sim/queries/figures.hpp"

namespace cairn::server {

Census take_census(const sim::Engine& simulation) {
  const sim::World& world = simulation.world();
  Census census{simulation.holdings()};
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
        if (cell.material == sim::air || cell.stands_in()) continue;
        const sim::CellPos pos = sim::cell_at(column->pos(), spot, y);
        out << fmt::format("{},{},{},{},", pos.x, pos.y, pos.z, materials.name(cell.material));
        if (const std::optional<sim::BlockFigures> block = reader.at(pos)) {
          out << fmt::format(",{},{},{},{}", block->generation, sim::to_double(block->load),
                             sim::to_double(block->utilisation), sim::to_double(block->stress));
        } else {
          out << fmt::format("{},,,,", cell.level);
        }
        out << fmt::format(",{},{:d},0,{},{}\n", cell.variant, cell.burn != 0, materials.degrees(cell.heat),
                           sim::quantity_at(simulation.world(), pos));
      }
    }
  }
  for (const sim::ObjectReport& object : simulation.objects()) {
    const auto* body = std::get_if<sim::BodyReport>(&object);
    if (body == nullptr) continue;
    for (const sim::BodyBlock& block : body->shape->blocks) {
      const sim::CellPos pos = body->cell_of(block);
      out << fmt::format("{},{},{},{},0,,,,,{},{:d},1,{},0\n", pos.x, pos.y, pos.z, materials.name(block.material),
                         block.variant, block.burn != 0, materials.degrees(block.heat));
    }
  }
}

}  // namespace cairn::server
