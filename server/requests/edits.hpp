#pragma once

#include "server/requests/handler.hpp"

/// The requests that change the world. proto/edits.hpp turns each into an edit, once it has passed its check.
namespace cairn::server::handlers {

extern const Handler set, fill, ignite, explode, spawn_ooze, steer_ooze, steer_all_oozes, loosen, launch, move_body,
    servers_own;
/// Any other input bypasses the handlers, for Pilots.
extern const Handler long_input;

Handler spawn_avatar(v1::Role role);
Handler edit_of_avatar(v1::Role role);

/// For an edit that has no limits or answer of its own.
Handler any_edit(v1::Role role);

}  // namespace cairn::server::handlers
