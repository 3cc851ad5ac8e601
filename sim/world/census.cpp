#include "sim/world/census.hpp"

namespace cairn::sim {

Holdings count_holdings(const World& world) {
  Holdings held;
  for (const Column* column : world.columns()) {
    for_each_filled_layer(*column, [&](int y) {
      const std::uint8_t* material = column->layer(material_plane, y);
      const std::uint8_t* level = column->layer(level_plane, y);
      for (int spot = 0; spot < layer_cells; ++spot) {
        ++held.cells[material[spot]];
        held.amounts[material[spot]] += level[spot];
      }
    });
  }
  held.cells[air] = 0;
  for (int id = world.materials().first_powder(); id < outside; ++id) held.amounts[id] = held.cells[id];
  return held;
}

}  // namespace cairn::sim
