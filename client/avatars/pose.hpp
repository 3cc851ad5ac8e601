#pragma once

#include "core/objects.hpp"

namespace cairn::client {

/// How an avatar should be drawn.
struct Pose {
  /// In cells. A longer move is shown as a leap, and not as a flight.
  static constexpr double longest_glide = 8;

  sim::Vector3 position;      ///< Of the middle of its soles, in cells.
  double yaw = 0, pitch = 0;  ///< In 256ths of a turn, as in an Intent.
  sim::Stance stance = sim::Stance::standing;

  /// So far along a step, from 0 to 1.
  static Pose between(const sim::Walker& from, const sim::Walker& to, double share) {
    const sim::Vector3 start = from.position.in_cells(), way = (to.position - from.position).in_cells();
    if (way.length() > longest_glide) share = std::floor(share);
    return {.position = {start.x + way.x * share, start.y + way.y * share, start.z + way.z * share},
            .stance = to.stance};
  }
};

}  // namespace cairn::client
