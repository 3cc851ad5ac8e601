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

  struct Crossing {
    double enters = -HUGE_VAL, leaves = HUGE_VAL;
    std::size_t face = 1;  ///< The axis across which it enters.
  };

  /// By the whole line, which may be parallel to an axis.
  [[nodiscard]] Crossing crossing(const Vector& from, const Vector& along) const {
    Crossing found;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (along[axis] == 0) {
        if (from[axis] < low[axis] || from[axis] > high[axis]) return {HUGE_VAL, -HUGE_VAL};
        continue;
      }
      const double a = (low[axis] - from[axis]) / along[axis], b = (high[axis] - from[axis]) / along[axis];
      if (std::min(a, b) > found.enters) found.face = axis;
      found.enters = std::max(found.enters, std::min(a, b));
      found.leaves = std::min(found.leaves, std::max(a, b));
    }
    return found;
  }
  [[nodiscard]] bool is_crossed(const Vector& from, const Vector& along) const {
    const Crossing found = crossing(from, along);
    return found.enters <= found.leaves;
  }
};

}  // namespace cairn::picture
