#pragma once

#include "core/chance.hpp"
#include "sim/worldgen/tiles/room_map.hpp"

namespace cairn::tiles {

struct LandPlan {
  sim::CellPos size;                      ///< In rooms.
  std::vector<LandscapeId> landscapes{};  ///< Not empty. One that is listed twice is twice as likely.
  int patch = 3;                          ///< About how many rooms across a patch of one landscape is.
  int setback = 0;                        ///< The rooms that each storey gives up to the south and the east.
};

struct PathPlan {
  sim::Odds loops = sim::certain / 8;  ///< That a wall is opened although the rooms are joined already.
  sim::Odds boxes = sim::certain / 4;  ///< That a dead end is walled up.
  int stairs = 1;                      ///< Between two storeys, as far as there is room.
};

/// Rooms with landscapes, and no paths yet.
RoomMap paint_landscapes(const LandPlan& plan, std::uint64_t seed);

/// Joins the rooms of a map that passes `require_stacked` into one network. Throws TileError if that cannot be done.
void draw_paths(RoomMap& map, const PathPlan& plan, std::uint64_t seed);

}  // namespace cairn::tiles
