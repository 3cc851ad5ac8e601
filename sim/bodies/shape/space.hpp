// The geometry of bodies. It uses only the operations that IEEE 754 fixes, so no sine and no power.
#pragma once

// In a large file, GCC would otherwise make a call of each product.
#define GLM_FORCE_INLINE
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

#include "core/bodies.hpp"

namespace cairn::sim::rigid {

using Vec = glm::dvec3;
using Quat = glm::dquat;
using Mat = glm::dmat3;

inline constexpr double tick_seconds = 0.05;
/// A material's `drop` and strength are those under this gravity, whatever the world's.
inline constexpr double standard_gravity = 9.81;

/// The height from which a fall gives this speed.
constexpr double drop_for(double speed) { return speed * speed / (2 * standard_gravity); }

[[gnu::always_inline]] inline int round_down(double value) {
  const int whole = static_cast<int>(value);
  return whole - (value < whole ? 1 : 0);
}
[[gnu::always_inline]] inline CellPos cell_holding(const Vec& point) {
  return {round_down(point.x), round_down(point.y), round_down(point.z)};
}
inline Vec as_vec(CellPos pos) { return {pos.x, pos.y, pos.z}; }
inline Vec as_vec(Vector3 vector) { return {vector.x, vector.y, vector.z}; }
inline Vector3 as_vector(const Vec& vec) { return {vec.x, vec.y, vec.z}; }
[[gnu::always_inline]] inline Vec centre_of(CellPos pos) { return as_vec(pos) + 0.5; }

[[gnu::always_inline]] inline Vec no_longer_than(const Vec& vec, double most) {
  const double length = glm::length(vec);
  return length > most ? vec * (most / length) : vec;
}

[[gnu::always_inline]] inline int longest_axis(const Vec& vec) {
  const Vec size = glm::abs(vec);
  return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

inline constexpr Box no_cells{{INT32_MAX / 2, INT32_MAX / 2, INT32_MAX / 2},
                              {INT32_MIN / 2, INT32_MIN / 2, INT32_MIN / 2}};

inline std::array<Vec, 8> corners_of(const Box& box) {
  const Vec low = as_vec(box.low), high = as_vec(box.high) + 1.0;
  std::array<Vec, 8> corners;
  for (std::size_t i = 0; i < corners.size(); ++i)
    corners[i] = {(i & 1) != 0 ? high.x : low.x, (i & 2) != 0 ? high.y : low.y, (i & 4) != 0 ? high.z : low.z};
  return corners;
}

/// Takes the points of one grid to another.
struct Frame {
  Mat turn{1};
  Vec origin{0};

  [[gnu::always_inline]] Vec operator()(const Vec& point) const { return turn * point + origin; }
  [[nodiscard, gnu::always_inline]] CellPos cell_of(CellPos pos) const { return cell_holding((*this)(centre_of(pos))); }
  /// The other first, and then this.
  Frame operator*(const Frame& other) const { return {turn * other.turn, (*this)(other.origin)}; }
  [[nodiscard]] Frame inverse() const {
    const Mat back = glm::transpose(turn);
    return {back, -(back * origin)};
  }
  /// How far these cells reach from their middle along each axis.
  [[nodiscard]] Vec reach_of(const Box& cells) const {
    const Vec half = as_vec(cells.size()) * 0.5;
    return glm::abs(turn[0]) * half.x + glm::abs(turn[1]) * half.y + glm::abs(turn[2]) * half.z;
  }
  /// The cells that hold all that is within `margin` of these.
  [[nodiscard]] Box box_of(const Box& cells, double margin) const {
    const Vec middle = (*this)(as_vec(cells.low) + as_vec(cells.size()) * 0.5), reach = reach_of(cells) + margin;
    return {cell_holding(middle - reach), cell_holding(middle + reach)};
  }
  /// The most by which the two differ along each axis, for any point of these cells.
  [[nodiscard]] Vec distance_to(const Frame& other, const Box& cells) const {
    Vec most{0};
    for (const Vec& corner : corners_of(cells)) most = glm::max(most, glm::abs((*this)(corner)-other(corner)));
    return most;
  }

  static void fields(auto& self, auto& archive) {
    for (auto* part : {&self.turn[0], &self.turn[1], &self.turn[2], &self.origin}) archive(part->x, part->y, part->z);
  }
};

}  // namespace cairn::sim::rigid
