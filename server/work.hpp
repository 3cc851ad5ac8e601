#pragma once

#include <algorithm>
#include <cstdint>

namespace cairn::server {

/// What a request is priced in, and a tick budgeted in: about a microsecond of one core. It is reckoned from counts of
/// cells and columns, so it is known before anything is done.
using Work = std::int64_t;

inline constexpr Work work_per_ms = 1000;

/// What becomes of a budget when ticks take this share of the time that they have: nearly all of it up to a quarter,
/// half at a half, and a seventeenth at 1. It is never less than `least`, since the load may be the scene's own.
inline double ease_at(double load, double least) {
  const double square = 4 * load * load;
  return std::max(least, 1 / (1 + square * square));
}

}  // namespace cairn::server
