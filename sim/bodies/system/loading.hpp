#pragma once

#include "sim/bodies/shape/space.hpp"
#include "sim/structure/graph/impacts.hpp"
#include "sim/world/world.hpp"

namespace cairn::sim::rigid {

/// Adds the forces of one body on the world's blocks, as weights, to what the structures bear in this tick.
void add_impacts(const World& world, std::span<const std::pair<CellPos, Vec>> loads, Impacts& impacts);

}  // namespace cairn::sim::rigid
