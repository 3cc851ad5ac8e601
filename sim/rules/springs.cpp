#include "sim/rules/springs.hpp"

namespace cairn::sim {

Springs::Springs(const Materials& materials) {
  for (const MaterialId id : materials.ids()) {
    if (materials[id].emits != air) emitters_.push_back(id);
  }
}

void Springs::find_springs(const Tick& tick, ChunkPos chunk, LayerMask layers) {
  const Chunk& cells = tick.world.chunk(chunk);
  LayerMask found = 0;
  for_each_bit(layers, [&](int y) {
    const auto is_here = [&](MaterialId id) { return tick.kernels.find(cells.layer(material_plane, y), id, id).any(); };
    if (std::ranges::any_of(emitters_, is_here)) found |= bit(y);
  });
  springs_.update({chunk, layers}, found);
}

void Springs::notice(const Tick& tick, const Changes& changes) {
  for (const ChunkChange& change : changes.chunks) {
    if (change.solid_layers != 0) find_springs(tick, change.chunk, change.solid_layers);
  }
  for (const ChunkChange& change : changes.chunks) springs_.wake_around({change.chunk, change.layers()}, awake_);
}

void Springs::step(const Tick& tick) {
  if (awake_.empty()) return;
  const Materials& materials = tick.world.materials();
  const auto writes = tick.workers.gather<CellWrite>(awake_.take(), 1, [&](const ChunkLayers& entry, auto& decided) {
    WorldReader cells(tick.world);
    const auto fill_around = [&](CellPos spring, MaterialId fluid) {
      for (const CellPos step : faces) {
        const Cell cell = cells.at(spring + step);
        const bool free = cell.material == air || (cell.material == fluid && cell.level < full_level);
        if (free) decided.push_back({spring + step, cell, materials.cell(fluid)});
      }
    };
    for_each_bit(entry.layers, [&](int y) {
      const std::uint8_t* layer = tick.world.chunk(entry.chunk).layer(material_plane, y);
      for (const MaterialId id : emitters_) {
        tick.kernels.find(layer, id, id).for_each_spot([&](int spot) {
          fill_around(cell_at(entry.chunk.column(), spot, corner_of(entry.chunk).y + y), materials[id].emits);
        });
      }
    });
  });
  tick.world.apply(writes, tick.workers);
}

}  // namespace cairn::sim
