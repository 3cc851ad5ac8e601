#pragma once

#include "sim/bodies/contact/ground.hpp"
#include "sim/bodies/shape/body.hpp"

namespace cairn::sim::rigid {

/// What a tick's contacts did to a body, and it to the world.
struct Harm {
  std::optional<BitGrid> blocks_left;  ///< If it has lost any.
  std::vector<std::size_t> lost;
  std::vector<Debris> debris;
  std::vector<CellPos> smashed;
  std::vector<std::pair<CellPos, Vec>> ploughed;  ///< Grains, and the ways in which they were shoved.
  std::vector<std::pair<CellPos, Vec>> loads;     ///< On the world's blocks, as weights.
  double hardest_blow = 0;                        ///< In cells a second.
  Box struck = no_cells;
  bool has_come_down = false;
  /// The change of its velocity and spin.
  Vec jolt{0}, twist{0};
};

/// A body while it is being moved. One that has none is the world.
struct Mover {
  Body* body = nullptr;
  Motion motion;
  double inverse_mass = 0;
  Mat inverse_inertia{0};
  Frame frame;
  Forces forces;
  Ground ground;
  Harm harm;
  double support = 0;  ///< The upward impulse that it had from the ground.

  [[nodiscard]] const BitGrid& blocks() const { return harm.blocks_left ? *harm.blocks_left : body->shape->filled; }
  void apply(const Vec& impulse, const Vec& arm) {
    motion.velocity += impulse * inverse_mass;
    motion.spin += inverse_inertia * glm::cross(arm, impulse);
  }
  /// The speed along a direction that a unit of impulse along it gives the point that it acts on.
  [[nodiscard]] double give(const Vec& direction, const Vec& arm) const {
    const Vec lever = glm::cross(arm, direction);
    return inverse_mass + glm::dot(lever, inverse_inertia * lever);
  }
};

}  // namespace cairn::sim::rigid
