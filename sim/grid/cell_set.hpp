#pragma once

#include <map>

#include "core/masks.hpp"

namespace cairn::sim {

/// A bit for each cell of a chunk, by layer.
using ChunkMask = std::array<Footprint, chunk_edge>;
using CellSet = std::map<ChunkPos, ChunkMask>;

inline void add_box(CellSet& cells, const Box& box) {
  box.for_each_chunk([&](ChunkPos chunk) {
    const auto [low, high] = box.clipped(Box::of(chunk));
    ChunkMask& mask = cells[chunk];
    for (int y = low.y; y <= high.y; ++y) {
      for (int z = low.z; z <= high.z; ++z)
        mask[within_chunk(y)].rows[within_chunk(z)] |= bit_range(within_chunk(low.x), within_chunk(high.x));
    }
  });
}

}  // namespace cairn::sim
