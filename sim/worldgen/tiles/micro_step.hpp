#pragma once

#include "sim/worldgen/tiles/tile_set.hpp"

namespace cairn::tiles {

/// The tiles that a room may have, in place of those of its landscape.
struct Pin {
  std::string tile;  ///< As for TileSet::named.
  std::optional<int> turn{};
};

/// Each must be for a room that the map has.
using Pins = std::map<RoomPos, Pin>;

/// What the micro step makes.
using TileTable = Grid<Choice>;

/// Both steps' results, and what they mean.
struct TileMap {
  TileSet set;
  RoomMap rooms;
  TileTable table;
};

/// Gives each room a tile: first those that are pinned, and then the rest in reading order. Throws TileError, with the
/// room and its key, if none fits.
TileTable choose_tiles(const TileSet& set, const RoomMap& map, const Pins& pins, std::uint64_t seed);

}  // namespace cairn::tiles
