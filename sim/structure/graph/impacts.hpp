#pragma once

#include <map>
#include <tuple>

#include "core/coordinates.hpp"
#include "sim/materials/fixed.hpp"

namespace cairn::sim {

/// Keeps the cells of one stack together.
struct UprightOrder {
  bool operator()(CellPos a, CellPos b) const { return std::tie(a.x, a.z, a.y) < std::tie(b.x, b.z, b.y); }
};

/// What a body does to a block. The screen knows of the weight alone, so a push has the block solved.
struct Impact {
  Fixed weight = 0;
  Fixed x = 0, z = 0;
  int ticks = 1;  ///< For which it lasts, counting this one.

  [[nodiscard]] bool pushes() const { return x != 0 || z != 0; }
  [[nodiscard]] Fixed size() const { return weight + std::abs(x) + std::abs(z); }
  /// For one that was saved.
  [[nodiscard]] bool is_in_range() const {
    constexpr Fixed most = Fixed{1} << 58;
    return ticks >= 1 && ticks <= 20 && weight >= 0 && std::min(x, z) >= -most && std::max({weight, x, z}) <= most;
  }
  static void fields(auto& self, auto& archive) { archive(self.weight, self.x, self.z, self.ticks); }
};

using Impacts = std::map<CellPos, Impact, UprightOrder>;
/// The weights of those who stand on blocks. Unlike impacts they last, so only a change in them is work.
using Burdens = std::map<CellPos, Fixed, UprightOrder>;

}  // namespace cairn::sim
