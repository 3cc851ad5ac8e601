#pragma once

#include "sim/structure/graph/impacts.hpp"
#include "sim/world/world_reader.hpp"

namespace cairn::sim {

/// Whether blocks, in upright order, can all move a step: no other solid is ahead, but for foliage under them.
inline bool has_way_ahead(const World& world, std::span<const CellPos> blocks, CellPos step) {
  WorldReader cells(world);
  return std::ranges::all_of(blocks, [&](CellPos pos) {
    const MaterialId ahead = cells.material(pos + step);
    return !is_solid(ahead) || std::ranges::binary_search(blocks, pos + step, UprightOrder{}) ||
           (step.y < 0 && cells.is_fixed(pos + step) && world.materials()[ahead].foliage);
  });
}

}  // namespace cairn::sim
