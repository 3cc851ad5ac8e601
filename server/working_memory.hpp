#pragma once

#include "sim/world/world.hpp"

namespace cairn::server {

/// The memory that what is in use may take. Under a very low cap, that is still enough for some play.
inline std::size_t working_memory(std::size_t memory_cap) { return std::max(memory_cap, std::size_t{32} << 20); }

/// What a column that is not in memory is expected to take, with its analysis.
inline std::size_t usual_column_bytes(const sim::World& world) {
  return (world.generator() != nullptr ? 150 : 8) << 10;
}

/// The same for several. To analyse a column of a paged world takes its neighbours too.
inline std::size_t bytes_to_hold(std::span<const sim::ColumnPos> columns, bool with_neighbours,
                                 const sim::World& world) {
  std::vector<sim::ColumnPos> held;
  for (const sim::ColumnPos column : columns) {
    for_each_column_around(column, with_neighbours ? 1 : 0, [&](sim::ColumnPos near) { held.push_back(near); });
  }
  return sim::distinct(held).size() * usual_column_bytes(world);
}

}  // namespace cairn::server
