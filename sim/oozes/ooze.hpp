#pragma once

#include <vector>

#include "core/cell.hpp"
#include "core/coordinates.hpp"

namespace cairn::sim {

/// A creature made of liquid. Its particles are cells of its material, marked with `living_level`.
struct Ooze {
  static constexpr int most_particles = 4096;
  static constexpr std::size_t most = 256;
  static constexpr Box headings{{-1, 0, -1}, {1, 0, 1}};

  std::uint32_t id = 0;
  MaterialId material = air;
  CellPos head{}, heading{};
  std::vector<CellPos> cells{};  ///< In order.
  int unformed = 0;              ///< Units that have no cell yet. Each `full_level` of them is a particle.

  [[nodiscard]] int particles() const { return static_cast<int>(cells.size()) + unformed / full_level; }
};

/// What clients are told of an ooze.
struct OozeReport {
  std::uint32_t id = 0;
  MaterialId material = air;
  CellPos head{}, heading{};
  int particles = 0;

  bool operator==(const OozeReport&) const = default;
};

}  // namespace cairn::sim
