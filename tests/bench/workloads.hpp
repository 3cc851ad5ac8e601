#pragma once

#include <span>

#include "sim/scene.hpp"

namespace cairn::bench {

/// A scene to be timed.
struct Workload {
  std::string_view name;
  /// The world is `scale` times as long.
  sim::Scene (*make)(int scale);
  int ticks;               ///< Fewer, if it comes to rest.
  bool work_grows = true;  ///< Whether a longer world has more going on in it.
  int untimed_ticks = 0;
};

std::span<const Workload> workloads();
/// Throws std::invalid_argument if there is none of that name.
const Workload& workload(std::string_view name);

}  // namespace cairn::bench
