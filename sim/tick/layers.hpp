#pragma once

#include "sim/tick/tick.hpp"

// For systems that work on the layers that are awake.
namespace cairn::sim {

/// Calls `visit(position, cell)` for each cell of a material in these layers.
template <class Visit>
void for_each_cell_of(const Tick& tick, const ChunkLayers& layers, MaterialId material, Visit visit) {
  const Chunk& chunk = tick.world.chunk(layers.chunk);
  for_each_bit(layers.layers, [&](int y) {
    tick.kernels.find(chunk.layer(material_plane, y), material, material).for_each_spot([&](int spot) {
      const CellPos pos = cell_at(layers.chunk.column(), spot, corner_of(layers.chunk).y + y);
      if (tick.world.bounds().contains(pos)) visit(pos, chunk.at(spot, y));
    });
  });
}

/// Calls `decide(layers, writes)` for each entry in parallel, and then applies the writes as if in order.
template <class Decide>
void decide_and_write(const Tick& tick, std::span<const ChunkLayers> awake, Decide decide) {
  const auto groups =
      tick.workers.gather_batches<ColumnWrites>(awake, batch_for(awake.size()), [&](auto batch, auto& out) {
        std::vector<CellWrite> writes;
        for (const ChunkLayers& entry : batch) decide(entry, writes);
        group_by_column(writes, out);
      });
  apply_writes(tick.world, groups, tick.workers);
}

/// The cells of a layer that hold an anchor.
inline Footprint find_anchors(const Tick& tick, const Chunk& chunk, int y) {
  const Materials& materials = tick.world.materials();
  Footprint anchors;
  for (const MaterialId id : materials.ids()) {
    if (materials[id].anchor) anchors |= tick.kernels.find(chunk.layer(material_plane, y), id, id);
  }
  return anchors;
}

/// The changed layers, with all that share a face with them.
inline std::vector<ChunkLayers> with_neighbours(const World& world, const std::vector<ChunkLayers>& changed) {
  WakeList around;
  for (const ChunkLayers& change : changed)
    world.borders().for_each_around(change, [&](const ChunkLayers& near) { around.add(near.chunk, near.layers); });
  return around.take();
}

}  // namespace cairn::sim
