#pragma once

#include "server/requests/handler.hpp"

/// The questions of a game's logic: what is on a line, what is in a box, and who a player is.
namespace cairn::server::handlers {

extern const Handler cast_ray, ask_box, ask_players;

}  // namespace cairn::server::handlers
