#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "core/coordinates.hpp"

/// Points, directions and boxes that need not keep to whole cells.
namespace cairn::picture {

using Vector = std::array<double, 3>;

inline Vector moved(const Vector& from, const Vector& along, double by) {
  return {from[0] + along[0] * by, from[1] + along[1] * by, from[2] + along[2] * by};
}
inline double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline Vector as_vector(sim::CellPos pos) { return {1.0 * pos.x, 1.0 * pos.y, 1.0 * pos.z}; }
inline Vector centre_of(sim::CellPos pos) { return moved(as_vector(pos), {1, 1, 1}, 0.5); }
inline sim::CellPos cell_holding(const Vector& point) {
  const auto whole = [&](std::size_t axis) { return static_cast<int>(std::floor(point[axis])); };
  return {whole(0), whole(1), whole(2)};
}

struct Cuboid {
  Vector low, high;

  /// By the whole line, which may be parallel to an axis.
  [[nodiscard]] bool is_crossed(const Vector& from, const Vector& along) const {
    double enters = -HUGE_VAL, leaves = HUGE_VAL;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (along[axis] == 0) {
        if (from[axis] < low[axis] || from[axis] > high[axis]) return false;
        continue;
      }
      const double a = (low[axis] - from[axis]) / along[axis], b = (high[axis] - from[axis]) / along[axis];
      enters = std::max(enters, std::min(a, b));
      leaves = std::min(leaves, std::max(a, b));
    }
    return enters <= leaves;
  }
};

}  // namespace cairn::picture
