#pragma once

#include "sim/paging/backing.hpp"
#include "sim/scene.hpp"

namespace cairn::sim {

/// What the scene's terrain is made of, if it is made on demand. Nothing may happen among these alone.
std::bitset<256> on_demand_materials(const Scene& scene);

/// Null unless the scene's terrain is made on demand. Throws std::invalid_argument as Terrain does, and if that terrain
/// would not stand or be at rest: it would then matter when each part of it was first looked at.
std::shared_ptr<const Generator> generator_of(const Scene& scene);

}  // namespace cairn::sim
