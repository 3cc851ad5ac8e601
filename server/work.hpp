#pragma once

#include <cstdint>

namespace cairn::server {

/// What a request is priced in, and a tick budgeted in: about a microsecond of one core. It is reckoned from counts of
/// cells and columns, so it is known before anything is done.
using Work = std::int64_t;

inline constexpr Work work_per_ms = 1000;

}  // namespace cairn::server
