#include "server/commands/census.hpp"

#include <spdlog/fmt/fmt.h>

#include "sim/structure/figures.hpp"

namespace cairn::commands {
namespace {

/// Calls `visit(column, y)` for each layer that may hold more than air.
template <class Visit>
void for_each_layer(const sim::Column& column, Visit visit) {
  for (int chunk_y = column.lowest_chunk(); chunk_y <= column.highest_chunk(); ++chunk_y) {
    for (int y = 0; y < sim::chunk_edge; ++y) {
      if (!column.chunk(chunk_y).is_zero(sim::material_plane, y)) visit(chunk_y * sim::chunk_edge + y);
    }
  }
}

/// Works out a stack's figures once, rather than once for each of its blocks.
class FigureReader {
 public:
  explicit FigureReader(const sim::Structure& structure) : structure_(structure) {}

  sim::BlockFigures at(sim::CellPos pos) {
    const sim::Stack* stack = structure_.stack_at(pos);
    if (stack == nullptr) return {};
    if (std::exchange(stack_, stack) != stack) figures_ = sim::figures_of(*stack);
    return figures_[pos.y - stack->field->floor() - stack->bottom];
  }

 private:
  const sim::Structure& structure_;
  const sim::Stack* stack_ = nullptr;
  std::vector<sim::BlockFigures> figures_;
};

}  // namespace

Census take_census(const sim::World& world) {
  std::array<std::uint64_t, 256> cells{};
  std::array<std::uint64_t, 256> units{};
  for (const sim::Column* column : world.columns()) {
    for_each_layer(*column, [&](int y) {
      const std::uint8_t* material = column->layer(sim::material_plane, y);
      const std::uint8_t* level = column->layer(sim::level_plane, y);
      for (int spot = 0; spot < sim::layer_cells; ++spot) {
        ++cells[material[spot]];
        units[material[spot]] += level[spot];
      }
    });
  }
  Census census;
  for (const sim::MaterialId id : world.materials().ids()) {
    if (id == sim::air || cells[id] == 0) continue;
    census.cells[world.materials().name(id)] = cells[id];
    if (world.materials().is_liquid(id)) census.volume[world.materials().name(id)] = units[id];
  }
  return census;
}

void dump_cells(const sim::Simulation& simulation, std::ostream& out) {
  const sim::Materials& materials = simulation.world().materials();
  out << "x,y,z,material,level,generation,load,utilisation,stress,variant,burning,falling\n";
  FigureReader reader(simulation.structure());
  for (const sim::Column* column : simulation.world().columns()) {
    std::vector<int> heights;
    for_each_layer(*column, [&](int y) { heights.push_back(y); });
    for (int spot = 0; spot < sim::layer_cells; ++spot) {
      for (const int y : heights) {
        const sim::Cell cell = column->at(spot, y);
        if (cell.material == sim::air) continue;
        const sim::CellPos pos = sim::cell_at(column->pos(), spot, y);
        out << fmt::format("{},{},{},{},", pos.x, pos.y, pos.z, materials.name(cell.material));
        if (materials.is_fluid(cell.material)) {
          out << fmt::format("{},,,,", cell.level);
        } else {
          const sim::BlockFigures block = reader.at(pos);
          out << fmt::format(",{},{},{},{}", block.generation, sim::to_double(block.load),
                             sim::to_double(block.utilisation), sim::to_double(block.stress));
        }
        out << fmt::format(",{},{:d},{:d}\n", cell.variant, cell.burn != 0, cell.falling());
      }
    }
  }
}

}  // namespace cairn::commands
