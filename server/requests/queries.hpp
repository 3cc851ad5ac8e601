#pragma once

#include "server/requests/handler.hpp"

/// The requests that only ask.
namespace cairn::server::handlers {

extern const Handler inspect, what_if, list_fields, ask_flow, ask_awake, ask_status;

}  // namespace cairn::server::handlers
