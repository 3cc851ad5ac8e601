#pragma once

#include "sim/worldgen/tiles/looks.hpp"
#include "sim/worldgen/tiles/tile_set.hpp"

namespace cairn::tiles {

inline constexpr RoomShape builtin_room{.width = 15, .height = 9, .floor = 2};

/// The edge types of the built-in tiles. The first two are closed.
enum class Opening : std::uint8_t { wall, stream, path, wide };

/// One built-in tile. Its stairs climb to the north.
struct GroundPlan {
  const Look* look = nullptr;
  Design design;
  std::array<Opening, side_count> sides{};
  Stairs stairs = Stairs::none;
};

/// A tile that is `covered` gets piers and beams, for the room above.
Blocks draw_tile(const GroundPlan& plan, const StuffIds& ids, bool covered);

}  // namespace cairn::tiles
