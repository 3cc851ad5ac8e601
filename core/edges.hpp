#pragma once

#include "core/cell.hpp"
#include "core/coordinates.hpp"

namespace cairn::sim {

/// What lies beyond one side of a world.
struct Edge {
  enum class Kind : std::uint8_t { wall, open, wrap, reflect };

  Kind kind = Kind::wall;
  /// An open edge leads to an endless supply of this, up to `top`, and to air above. Air alone is the void.
  MaterialId material = air;
  int top = INT32_MAX;

  bool operator==(const Edge&) const = default;
};

/// In the order of `sides`: east, south, west, north.
using Edges = std::array<Edge, sides.size()>;

constexpr std::size_t opposite(std::size_t side) { return (side + 2) % sides.size(); }

}  // namespace cairn::sim
