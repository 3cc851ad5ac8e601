#pragma once

#include "sim/world/world.hpp"

namespace cairn::sim {

/// What a world holds, by material, found by looking at every cell. Air is not counted.
struct Holdings {
  std::array<std::uint64_t, 256> cells{};
  std::array<std::uint64_t, 256> amounts{};  ///< Units of a liquid or gas, and otherwise blocks.
  /// Of a generated world, only the changed columns are counted. These are the amounts that they began with.
  std::array<std::uint64_t, 256> generated{};
};

Holdings count_holdings(const World& world);

/// Calls `visit(y)` for each layer of a column that may hold more than air.
template <class Visit>
void for_each_filled_layer(const Column& column, Visit visit) {
  for (int chunk_y = column.lowest_chunk(); chunk_y <= column.highest_chunk(); ++chunk_y) {
    for (int y = 0; y < chunk_edge; ++y) {
      if (!column.chunk(chunk_y).is_zero(material_plane, y)) visit(chunk_y * chunk_edge + y);
    }
  }
}

}  // namespace cairn::sim
