#include "sim/structure/solver/spring.hpp"

namespace cairn::sim {

Matrix inverse_of(Matrix matrix) {
  // Gauss-Jordan elimination in place. A positive definite matrix needs no pivoting.
  for (std::size_t pivot = 0; pivot < matrix.size(); ++pivot) {
    if (!(matrix[pivot][pivot] > 0)) return {};
    const double scale = 1 / matrix[pivot][pivot];
    matrix[pivot][pivot] = 1;
    for (double& part : matrix[pivot].parts) part *= scale;
    const Six scaled = matrix[pivot];
    for (std::size_t other = 0; other < matrix.size(); ++other) {
      if (other == pivot) continue;
      const double factor = matrix[other][pivot];
      matrix[other][pivot] = 0;
      for (std::size_t part = 0; part < matrix.size(); ++part) matrix[other][part] -= factor * scaled[part];
    }
  }
  return matrix;
}

Spring Spring::of_face(double stiffness, Vector offset) {
  const double turning = stiffness / 12;
  return Spring{stiffness, {}, {turning, turning, turning}}.moved(offset);
}

Spring Spring::moved(Vector offset) const {
  const Vector after = first + offset * stiffness;
  const Vector both = first + after;
  const Vector squares{both.x * offset.x, both.y * offset.y, both.z * offset.z};
  return {stiffness, after, xx_yy_zz + Vector{squares.y + squares.z, squares.z + squares.x, squares.x + squares.y},
          yz_zx_xy - Vector{first.y * offset.z + offset.y * after.z, first.z * offset.x + offset.z * after.x,
                            first.x * offset.y + offset.x * after.y}};
}

Spring& Spring::operator+=(const Spring& other) {
  return *this = {stiffness + other.stiffness, first + other.first, xx_yy_zz + other.xx_yy_zz,
                  yz_zx_xy + other.yz_zx_xy};
}

Six Spring::load_for(const Six& motion) const {
  const Vector shift = linear(motion), turn = angular(motion);
  const auto [yz, zx, xy] = yz_zx_xy;
  const Vector turning{dot({xx_yy_zz.x, xy, zx}, turn), dot({xy, xx_yy_zz.y, yz}, turn),
                       dot({zx, yz, xx_yy_zz.z}, turn)};
  return six_of(shift * stiffness + cross(turn, first), cross(first, shift) + turning);
}

}  // namespace cairn::sim
