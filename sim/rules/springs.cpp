#include "sim/rules/springs.hpp"

namespace cairn::sim {
namespace {

/// Replaces each cell that touches one of these materials with `change(material, cell)`.
template <class Change>
void change_cells_around(const Tick& tick, const std::vector<ChunkLayers>& awake, std::span<const MaterialId> materials,
                         Change change) {
  decide_and_write(tick, awake, [&](const ChunkLayers& entry, std::vector<CellWrite>& decided) {
    WorldReader cells(tick.world);
    for (const MaterialId id : materials) {
      for_each_cell_of(tick, entry, id, [&](CellPos pos, Cell) {
        for (const CellPos step : faces) {
          const CellPos beside = tick.world.borders().fold(pos + step);
          if (!tick.world.materials().is_fluid(cells.material(beside))) continue;
          const Cell cell = cells.at(beside);
          if (const Cell after = change(id, cell); after != cell) decided.push_back({beside, cell, after});
        }
      });
    }
  });
}

}  // namespace

Springs::Springs(const Materials& materials) {
  for (const MaterialId id : materials.ids()) {
    if (materials[id].emits != air) seek(id);
  }
}

void Springs::step(const Tick& tick) {
  const Materials& materials = tick.world.materials();
  change_cells_around(tick, take_awake(tick), sought(), [&](MaterialId spring, Cell cell) {
    const MaterialId fluid = materials[spring].emits;
    const bool free = cell.material == air || (cell.material == fluid && cell.level < full_level);
    return free ? materials.cell(fluid) : cell;
  });
}

Drains::Drains(const Materials& materials) {
  for (const MaterialId id : materials.ids()) {
    if (materials[id].drains) seek(id);
  }
}

void Drains::step(const Tick& tick) {
  change_cells_around(tick, take_awake(tick), sought(),
                      [](MaterialId, Cell cell) { return cell.material == air ? cell : Cell{}; });
}

}  // namespace cairn::sim
