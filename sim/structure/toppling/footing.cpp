#include "sim/structure/toppling/footing.hpp"

#include <cmath>

#include "sim/problem.hpp"

namespace cairn::sim {
namespace {

Box box_of(std::span<const Foot> feet) {
  Box box{feet.front().offset, feet.front().offset};
  for (const Foot& foot : feet) box = box.joined({foot.offset, foot.offset});
  return box;
}

/// How far the centre of mass is beyond the faces at `low` and `high`, times twice the weight. Signed.
Wide overhang(Wide moment, Wide weight, int low, int high) {
  return 2 * moment - std::clamp(2 * moment, weight * (2 * low - 1), weight * (2 * high + 1));
}

Fixed bond_under(const Stack& stack, int height) {
  const Stack& lower = height > stack.bottom ? stack : *stack.below();
  return std::min(material_of(stack, height).bond, material_of(lower, height - 1).bond);
}

/// The sums are exact, so the order of the feet cannot matter. Only the closing formula, whose products outgrow 128
/// bits, is in floating point; IEEE 754 fixes its result, given that the build forbids contraction.
double peak_tension(const Mass& mass, std::span<const Foot> feet) {
  const auto area = static_cast<Wide>(feet.size());
  Wide sum_x = 0, sum_z = 0, sum_xx = 0, sum_zz = 0, sum_xz = 0;
  for (const Foot& foot : feet) {
    sum_x += foot.offset.x;
    sum_z += foot.offset.z;
    sum_xx += Wide{foot.offset.x} * foot.offset.x;
    sum_zz += Wide{foot.offset.z} * foot.offset.z;
    sum_xz += Wide{foot.offset.x} * foot.offset.z;
  }
  const auto per_face = [&](Wide value) { return static_cast<double>(value) / static_cast<double>(area); };
  const double own_inertia = static_cast<double>(area) / 12;
  const double inertia_xx = per_face(sum_xx * area - sum_x * sum_x) + own_inertia;
  const double inertia_zz = per_face(sum_zz * area - sum_z * sum_z) + own_inertia;
  const double inertia_xz = per_face(sum_xz * area - sum_x * sum_z);
  const double turn_x = per_face(mass.moment_x * area - mass.weight * sum_x);
  const double turn_z = per_face(mass.moment_z * area - mass.weight * sum_z);
  const double determinant = inertia_xx * inertia_zz - inertia_xz * inertia_xz;
  const double slope_x = (inertia_zz * turn_x - inertia_xz * turn_z) / determinant;
  const double slope_z = (inertia_xx * turn_z - inertia_xz * turn_x) / determinant;
  double peak = 0;
  for (const Foot& foot : feet) {
    const double arm_x = per_face(foot.offset.x * area - sum_x);
    const double arm_z = per_face(foot.offset.z * area - sum_z);
    peak = std::max(peak, -arm_x * slope_x - arm_z * slope_z);
  }
  return peak + (std::abs(slope_x) + std::abs(slope_z)) / 2 - per_face(mass.weight);
}

}  // namespace

bool is_balanced(const Mass& mass, std::span<const Foot> feet) {
  const Box box = box_of(feet);
  return overhang(mass.moment_x, mass.weight, box.low.x, box.high.x) == 0 &&
         overhang(mass.moment_z, mass.weight, box.low.z, box.high.z) == 0;
}

Lean lean_of(const Mass& mass, std::span<const Foot> feet, int height) {
  Wide bond = 0;
  const Foot* first = &feet.front();
  for (const Foot& foot : feet) {
    bond += bond_under(*foot.stack, height);
    if (foot.offset < first->offset) first = &foot;
  }
  constexpr double unbounded = to_double(unbounded_utilisation);
  const double mean_bond = static_cast<double>(bond) / static_cast<double>(feet.size());
  const double utilisation = bond == 0 ? unbounded : peak_tension(mass, feet) / (3 * mean_bond);

  const Box box = box_of(feet);
  const Wide over_x = overhang(mass.moment_x, mass.weight, box.low.x, box.high.x);
  const Wide over_z = overhang(mass.moment_z, mass.weight, box.low.z, box.high.z);
  const bool along_x = std::max(over_x, -over_x) >= std::max(over_z, -over_z);
  const CellPos foot = cell_of(*first->stack, height);
  const CellPos origin = foot - first->offset;
  return {.foot = foot,
          .footing = {origin + box.low, origin + box.high},
          .toward = along_x ? CellPos{over_x > 0 ? 1 : -1, 0, 0} : CellPos{0, 0, over_z > 0 ? 1 : -1},
          .utilisation = to_fixed(std::min(utilisation, unbounded)),
          .is_bonded = bond != 0};
}

}  // namespace cairn::sim
