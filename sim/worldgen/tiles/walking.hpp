#pragma once

#include "sim/materials/materials.hpp"
#include "sim/worldgen/tiles/micro_step.hpp"

/// Holds tiles to what they declare, with a walker who is one cell wide and two high, and steps up or down by one.
namespace cairn::tiles {

/// Throws TileError unless the open sides, and no others, have doorways, and a walker can get between all ways out.
void require_walkable(const Blocks& blocks, Path path, const RoomShape& room, const sim::Materials& materials);

/// Throws TileError if a walker cannot climb from one tile into the next. Neither tile can show that alone.
void require_stairs_meet(const TileMap& map, const sim::Materials& materials);

}  // namespace cairn::tiles
