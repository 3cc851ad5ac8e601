// A face is a square of side 1. Its tension is greatest at its edge, from pull, bending and twist, or in its middle,
// from pull and shear. Each is combined as a principal stress.
#include "sim/structure/solver/stresses.hpp"

#include <cmath>

#include "sim/structure/graph/stack.hpp"

namespace cairn::sim {
namespace {

/// Of a square, as Saint-Venant gives it.
constexpr double shear_per_twist = 4.8;

struct FaceStress {
  double pull, bending, shear, twist;

  FaceStress(const Six& load, Face face) {
    const std::size_t axis = std::array<std::size_t, 6>{1, 0, 2, 0, 2, 1}[face];
    const std::size_t one = axis == 0 ? 1 : 0, other = axis == 2 ? 1 : 2;
    pull = dot(linear(load), Vector::of(faces[face]));
    bending = 6 * std::sqrt(load[3 + one] * load[3 + one] + load[3 + other] * load[3 + other]);
    shear = std::sqrt(load[one] * load[one] + load[other] * load[other]);
    twist = shear_per_twist * std::abs(load[3 + axis]);
  }

  static double principal(double normal, double tangential) {
    return normal / 2 + std::sqrt(normal * normal / 4 + tangential * tangential);
  }
  [[nodiscard]] double at_edge() const { return principal(pull + bending, twist); }
  [[nodiscard]] double in_middle() const { return principal(pull, shear); }
};

/// The solve reads the corners of a thick beam higher than beam theory does. So that the documented spans stay true,
/// what the screen passes counts as at its limit until it is a quarter beyond.
float with_grace(double utilisation, bool is_condemned) {
  constexpr double grace = 1.25;
  return static_cast<float>(is_condemned || utilisation > grace ? utilisation : std::min(utilisation, 1.0));
}

}  // namespace

Six Stresses::load_through(const Lattice& lattice, const Multigrid& solved, std::uint32_t block, Face face) {
  const Lattice::Block& own = lattice.blocks()[block];
  const Contact contact = own.contacts[face];
  const Vector half = Vector::of(faces[face]) * 0.5;
  if (own.stem == face) {
    const Six handed_on = load_at(lattice.load(block), half);
    return six_of(linear(handed_on) * -1, angular(handed_on) * -1);
  }
  if (contact.is_block() && lattice.blocks()[contact.block()].stem == opposite_face(face))
    return load_at(lattice.load(contact.block()), half * -1);
  const Six near = motion_at(solved.motion(block), half);
  const Six far = contact.is_block() ? motion_at(solved.motion(contact.block()), half * -1) : Six{};
  const double stiffness = lattice.stiffness(own, face);
  return six_of((linear(far) - linear(near)) * stiffness, (angular(far) - angular(near)) * (stiffness / 12));
}

Stresses::Stresses(const Region& region, const Lattice& lattice, const Multigrid& solved, Workers& workers)
    : region_(region), lattice_(lattice), solved_(solved), ways_(region.size(), Ways{}) {
  constexpr std::size_t blocks_per_task = 2048;
  const auto for_each_block = [&](auto visit) {
    workers.for_each((ways_.size() + blocks_per_task - 1) / blocks_per_task, [&](std::size_t task) {
      for (std::size_t block = task * blocks_per_task; block < std::min(ways_.size(), (task + 1) * blocks_per_task);
           ++block)
        visit(static_cast<std::uint32_t>(block));
    });
  };
  LargeArray<Ways> pushes(ways_.size(), Ways{});
  for_each_block([&](std::uint32_t block) { work_out(block, pushes); });
  for_each_block([&](std::uint32_t block) { ways_[block][crushed] = crushing(block, pushes[block]); });
}

void Stresses::work_out(std::uint32_t number, std::span<Ways> pushes) {
  const Lattice::Block& block = lattice_.blocks()[number];
#pragma GCC unroll 6
  for (Face face = 0; face < face_count; ++face) {
    const Contact contact = block.contacts[face];
    // Of two blocks, the first works their face out for both.
    if (!contact.exists() || (contact.is_block() && contact.block() < number)) continue;
    const FaceStress stress(load_through(lattice_, solved_, number, face), face);
    pushes[number][face] = static_cast<float>(-stress.pull);
    if (contact.is_powder()) continue;
    const double tension = std::max(stress.at_edge(), stress.in_middle());
    const bool condemned =
        is_condemned(block) || (contact.is_block() && is_condemned(lattice_.blocks()[contact.block()]));
    ways_[number][face] = with_grace(tension / (pull_per_bond * lattice_.bond(block, face)), condemned);
    if (!contact.is_block()) continue;
    ways_[contact.block()][opposite_face(face)] = ways_[number][face];
    pushes[contact.block()][opposite_face(face)] = pushes[number][face];
  }
}

float Stresses::crushing(std::uint32_t number, const Ways& pushes) const {
  const Lattice::Block& block = lattice_.blocks()[number];
  const auto solids = [&](Face face) {
    return (block.contacts[face].is_bonded() ? 1 : 0) + (block.contacts[opposite_face(face)].is_bonded() ? 1 : 0);
  };
  constexpr std::array axes{lower_face, face_of_side(0), face_of_side(1)};
  const int all = solids(axes[0]) + solids(axes[1]) + solids(axes[2]);
  float worst = 0;
  for (const Face face : axes) {
    // Each solid beside a block doubles what it bears, and with four it bears anything.
    constexpr std::array<float, 5> by_braces{1, 0.5, 0.25, 0.125, 0};
    worst = std::max(worst, std::max(pushes[face], pushes[opposite_face(face)]) * by_braces[all - solids(face)]);
  }
  return with_grace(worst / lattice_.strength(block.grade).bearing, is_condemned(block));
}

float Stresses::utilisation(std::uint32_t block) const {
  const Lattice::Block& own = lattice_.blocks()[block];
  const double bond = lattice_.strength(own.grade).bond;
  float worst = ways_[block][crushed];
  for (Face face = 0; face < face_count; ++face) {
    if (!own.contacts[face].is_block() || lattice_.bond(own, face) == bond) worst = std::max(worst, ways_[block][face]);
  }
  return worst;
}

StressKind Stresses::kind(std::uint32_t block, Face way) const {
  if (way == crushed) return StressKind::compression;
  const FaceStress stress(load_through(lattice_, solved_, block, way), way);
  if (stress.in_middle() > stress.at_edge())
    return stress.pull > stress.shear ? StressKind::tension : StressKind::shear;
  if (stress.twist > stress.pull + stress.bending) return StressKind::torsion;
  // The outside of a thick beam is pulled too. What tells it from a tie is that the pull differs across it.
  const auto is_less_pulled = [&](Contact beside) {
    if (!beside.is_block() || !lattice_.blocks()[beside.block()].contacts[way].is_bonded()) return false;
    const double pull = FaceStress(load_through(lattice_, solved_, beside.block(), way), way).pull;
    return stress.bending > 0.02 * stress.pull && pull < stress.pull - stress.bending;
  };
  const Lattice::Block& own = lattice_.blocks()[block];
  bool is_bent = stress.bending > stress.pull;
  for (Face face = 0; face < face_count; ++face)
    is_bent = is_bent || (face != way && face != opposite_face(way) && is_less_pulled(own.contacts[face]));
  return is_bent ? StressKind::bending : StressKind::tension;
}

}  // namespace cairn::sim
