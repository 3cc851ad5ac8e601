#include "sim/world/census.hpp"

namespace cairn::sim {
namespace {

void count_chunk(const Chunk& chunk, const Materials& materials, Holdings& held) {
  for (int y = 0; y < chunk_edge; ++y) {
    if (chunk.is_zero(material_plane, y)) continue;
    const std::uint8_t* material = chunk.layer(material_plane, y);
    const std::uint8_t* level = chunk.layer(level_plane, y);
    const bool mixed = ((chunk.mixed_layers(material_plane) | chunk.mixed_layers(level_plane)) & bit(y)) != 0;
    const int alike = mixed ? 1 : layer_cells;
    for (int spot = 0; spot < layer_cells; spot += alike) {
      if (Cell::unpack(material[spot], level[spot]).is_filler()) continue;
      held.cells[material[spot]] += alike;
      held.amounts[material[spot]] += alike * (materials.is_fluid(material[spot]) ? level[spot] : 1);
    }
  }
  held.cells[air] = 0;
}

}  // namespace

Holdings count_holdings(const World& world) {
  Holdings held, generated;
  for (const Column* column : world.columns()) {
    for (int y = column->lowest_chunk(); y <= column->highest_chunk(); ++y)
      count_chunk(column->chunk(y), world.materials(), held);
    if (world.generator() == nullptr) continue;
    for (const ChunkCopy& chunk : world.generator()->generate(column->pos()))
      count_chunk(*chunk.cells, world.materials(), generated);
  }
  held.generated = generated.amounts;
  return held;
}

}  // namespace cairn::sim
