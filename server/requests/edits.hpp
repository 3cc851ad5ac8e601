#pragma once

#include "server/requests/handler.hpp"

/// The requests that change the world. proto/edits.hpp turns each into an edit, once it has passed its check.
namespace cairn::server::handlers {

extern const Handler set, fill, ignite, explode, set_wind, spawn_ooze, steer_ooze, steer_all_oozes, focus;

}  // namespace cairn::server::handlers
