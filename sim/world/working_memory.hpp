#pragma once

#include "sim/world/world.hpp"

namespace cairn::sim {

/// The memory that what is in use may take. Under a very low cap, that is still enough for some play.
inline std::size_t working_memory(std::size_t memory_cap) { return std::max(memory_cap, std::size_t{32} << 20); }

/// What a column that is not in memory is expected to take, with its analysis.
inline std::size_t usual_column_bytes(const World& world) { return (world.generator() != nullptr ? 150 : 8) << 10; }

/// The same for several. To analyse a column of a paged world takes its neighbours too.
inline std::size_t bytes_to_hold(std::span<const ColumnPos> columns, bool with_neighbours, const World& world) {
  std::vector<ColumnPos> held;
  for (const ColumnPos column : columns) {
    for_each_column_around(column, with_neighbours ? 1 : 0, [&](ColumnPos near) { held.push_back(near); });
  }
  return distinct(held).size() * usual_column_bytes(world);
}

}  // namespace cairn::sim
