#pragma once

#include "sim/bodies/shape/body.hpp"
#include "sim/parallel/workers.hpp"

namespace cairn::sim::rigid {

/// A place where two things touch, or soon may.
struct Contact {
  Vec point, normal;  ///< The normal points from the second to the first.
  double gap = 0;
  bool is_powder = false;
  CellPos cell{};  ///< Of the second.
};

/// A block of the first that is about to strike a cell of the second.
struct Blow : Contact {
  CellPos block;
  double speed = 0;
  int facing = 0;  ///< Blows that share this act together. It is below `facings`.
};
inline constexpr int facings = 6;

struct Collider {
  const BitGrid& firm;
  const BitGrid& solid;
  Box extent;
  Frame frame;
  const Motion& motion;
};

struct Manifold {
  std::vector<Contact> contacts;  ///< The few that hold the two apart as all would.
  std::vector<Blow> blows;
};

/// No contact is found across a wider gap.
inline constexpr double widest_gap = 0.5;

/// Finds the contacts across gaps of up to `margin`, and the blows within `seconds`. `workers` may be null.
void collide(const Collider& first, const Collider& second, double margin, double seconds, Manifold& found,
             Workers* workers);

}  // namespace cairn::sim::rigid
