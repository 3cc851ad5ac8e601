#pragma once

#include "server/requests/handler.hpp"

namespace cairn::server {

v1::Welcome make_welcome(const sim::Scene& scene, int ticks_per_second);

}  // namespace cairn::server

/// The requests about a client's own connection, and operators' orders.
namespace cairn::server::handlers {

extern const Handler hello, subscribe, resend, ping, admin, unknown;

}  // namespace cairn::server::handlers
