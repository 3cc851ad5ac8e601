#pragma once

#include <cmath>

namespace cairn::sim {

/// Where the wind blows to, in hundredths of a gale along each axis.
struct Wind {
  static constexpr int gale = 100;

  int x = 0, z = 0;

  /// From shares of a gale, each from -1 to 1.
  static Wind of(double x, double z) {
    return {static_cast<int>(std::lround(x * gale)), static_cast<int>(std::lround(z * gale))};
  }
  bool operator==(const Wind&) const = default;
};

}  // namespace cairn::sim
