#pragma once

#include <cmath>
#include <map>
#include <numbers>

#include "tests/sim/stage.hpp"

namespace cairn::sim {

/// In cells a tick squared.
inline constexpr double earth = 9.81 / 400;

using Depths = std::map<std::pair<int, int>, double>;

/// The cells of a liquid over each x and z that has any.
inline Depths depths(const Engine& sim, std::string_view name = "water") {
  Depths found;
  for (const CellPos pos : where(sim, name)) found[{pos.x, pos.z}] += sim.world().at(pos).level / double{full_level};
  return found;
}

inline double cells_of_water(const Engine& sim) { return volume(sim, "water") / double{full_level}; }

/// The cells of a liquid in a box.
inline double cells_in(const Engine& sim, const Box& box, std::string_view name = "water") {
  double total = 0;
  for (const CellPos pos : where(sim, name)) total += box.contains(pos) ? sim.world().at(pos).level : 0;
  return total / full_level;
}

/// The height of a liquid's top over a spot, in units. 0 if it is dry.
inline int surface(const Engine& sim, int x, int z, std::string_view name = "water") {
  for (int y = sim.world().bounds().high.y; y >= 0; --y) {
    if (name_at(sim, {x, y, z}) == name) return y * full_level + sim.world().at({x, y, z}).level;
  }
  return 0;
}

/// In units, from the lowest surface to the highest.
inline int unevenness(const Engine& sim) {
  std::vector<int> tops;
  for (const auto& entry : depths(sim)) tops.push_back(surface(sim, entry.first.first, entry.first.second));
  return std::ranges::max(tops) - std::ranges::min(tops);
}

/// Shafts of 2 x 2 at x = 0 and x = 38, filled to 11 and 5 and joined by a tunnel. Its water is 48 long.
inline Stage u_bend(const Climate& climate = {}, std::vector<MaterialSpec> specs = builtin_materials()) {
  return Stage({40, 24, 2}, climate, std::move(specs))
      .box({2, 3, 0}, {37, 23, 1}, "bedrock")
      .box({0, 1, 0}, {39, 4, 1}, "water")
      .box({2, 3, 0}, {37, 4, 1}, "bedrock")
      .box({0, 5, 0}, {1, 10, 1}, "water");
}

}  // namespace cairn::sim
