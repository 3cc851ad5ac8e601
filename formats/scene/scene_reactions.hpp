#pragma once

#include "formats/text/field.hpp"
#include "sim/scene.hpp"

namespace cairn::formats {

/// Adds a scene's reactions to those it has. One replaces any earlier one between the same two materials.
void read_reactions(const Field& list, sim::Scene& scene);

}  // namespace cairn::formats
