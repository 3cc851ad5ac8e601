#pragma once

#include "sim/materials/materials.hpp"
#include "sim/worldgen/tiles/ground_plan.hpp"

namespace cairn::tiles {

/// Adds the built-in landscapes to a set whose rooms are `builtin_room`. They have a tile for every key that their own
/// edge types can make. Saved tables hold these tiles' names, so a name must keep its meaning.
void add_builtin_tiles(TileSet& set, const sim::Materials& materials);

}  // namespace cairn::tiles
