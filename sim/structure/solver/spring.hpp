#pragma once

#include "core/coordinates.hpp"
#include "sim/kernels/elastic.hpp"

namespace cairn::sim {

struct Vector {
  double x = 0, y = 0, z = 0;

  static constexpr Vector of(CellPos pos) {
    return {static_cast<double>(pos.x), static_cast<double>(pos.y), static_cast<double>(pos.z)};
  }
  constexpr Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
  constexpr Vector operator-(Vector other) const { return {x - other.x, y - other.y, z - other.z}; }
  constexpr Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
};

constexpr double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vector cross(Vector a, Vector b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The displacement or force of a `Six`, and its rotation or moment.
inline Vector linear(const Six& six) { return {six[0], six[1], six[2]}; }
inline Vector angular(const Six& six) { return {six[3], six[4], six[5]}; }
inline Six six_of(Vector along, Vector about) { return {{along.x, along.y, along.z, about.x, about.y, about.z, 0, 0}}; }

/// The motion of a rigid thing, at a point that is `offset` further on.
inline Six motion_at(const Six& motion, Vector offset) {
  return six_of(linear(motion) + cross(angular(motion), offset), angular(motion));
}
/// A load, as it is felt at a point that is `offset` further on.
inline Six load_at(const Six& load, Vector offset) {
  return six_of(linear(load), angular(load) - cross(offset, linear(load)));
}
inline void add_to(Six& sum, const Six& more) {
  for (std::size_t part = 0; part < sum.parts.size(); ++part) sum[part] += more[part];
}

/// The matrix of a linear function.
template <class Function>
Matrix matrix_of(Function function) {
  Matrix matrix;
  for (std::size_t column = 0; column < matrix.size(); ++column) {
    Six unit{};
    unit[column] = 1;
    matrix[column] = function(unit);
  }
  return matrix;
}

/// Of a symmetric matrix. It is all zeros unless that is positive definite.
Matrix inverse_of(Matrix matrix);

/// The springs of any number of faces, as one, seen from a node's centre. Stiffness adds up just as mass does, so this
/// is a stiffness with its first and second moments.
struct Spring {
  double stiffness = 0;
  Vector first{};
  Vector xx_yy_zz{}, yz_zx_xy{};

  /// One face, whose centre is at `offset`.
  static Spring of_face(double stiffness, Vector offset);

  /// The same springs, were they `offset` further from the centre.
  [[nodiscard]] Spring moved(Vector offset) const;
  Spring& operator+=(const Spring& other);
  /// The load that it takes to stretch them by a motion.
  [[nodiscard]] Six load_for(const Six& motion) const;
};

}  // namespace cairn::sim
