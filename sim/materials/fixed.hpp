#pragma once

#include <cmath>
#include <cstdint>

namespace cairn::sim {

/// Weights, loads, moments and utilisations have 16 binary places.
using Fixed = std::int64_t;
inline constexpr int fixed_bits = 16;
inline constexpr Fixed fixed_one = Fixed{1} << fixed_bits;

inline Fixed to_fixed(double value) { return std::llround(value * fixed_one); }
constexpr double to_double(Fixed value) { return static_cast<double>(value) / fixed_one; }

}  // namespace cairn::sim
