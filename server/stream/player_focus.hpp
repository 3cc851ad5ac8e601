#pragma once

#include "server/stream/streamer.hpp"

namespace cairn::server {

/// The columns within `distance` cells of the middle of any player's region. At 0, everywhere.
sim::Focus::Regions focus_around_players(const Streamer& streamer, int distance);

}  // namespace cairn::server
