#pragma once

#include <map>
#include <tuple>

#include "core/coordinates.hpp"
#include "sim/materials/fixed.hpp"

namespace cairn::sim {

/// Keeps the cells of one stack together.
struct UprightOrder {
  bool operator()(CellPos a, CellPos b) const { return std::tie(a.x, a.z, a.y) < std::tie(b.x, b.z, b.y); }
};

/// The extra loads of what has just landed, by the block that was hit.
using Impacts = std::map<CellPos, Fixed, UprightOrder>;

}  // namespace cairn::sim
