#pragma once

#include <cstdint>

namespace cairn::script {

/// A script's seconds are those of the physics, whatever the tick rate.
inline constexpr std::uint64_t ticks_per_second = 20;

}  // namespace cairn::script
