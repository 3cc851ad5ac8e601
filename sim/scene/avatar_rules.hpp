#pragma once

#include <optional>

#include "core/walking.hpp"

namespace cairn::sim {

/// In cells and seconds.
struct AvatarRules {
  static constexpr double fastest = 20, highest_step = 4, heaviest = 1000, longest_reach = 1024;

  double speed = 4.5, jump = 5, step = 1;
  double weight = 0.08;        ///< As a material's: a cell of water weighs 1.
  double reach = 0;            ///< How far from its eyes a server lets its player edit. 0 for anywhere.
  std::optional<Box> spawn{};  ///< Absent: on the ground in the middle of the world.

  [[nodiscard]] bool fit(const Box& bounds) const;
  [[nodiscard]] Gait gait(double gravity) const;
};

}  // namespace cairn::sim
