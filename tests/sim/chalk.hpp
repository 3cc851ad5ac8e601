#pragma once

#include <cmath>

#include "tests/sim/stage.hpp"

namespace cairn::sim {

/// The built-in materials and `chalk`, which weighs 1, is never crushed, and has this bond. A shape's **demand** is the
/// least bond that holds it: twice the greatest moment on a face, or L² for an overhang of L.
inline std::vector<MaterialSpec> with_chalk(double bond) {
  std::vector<MaterialSpec> specs = builtin_materials();
  specs.push_back({.name = "chalk", .weight = 1, .span = std::sqrt(bond), .height = 1e9});
  return specs;
}
inline Stage chalk_stage(CellPos size, double bond) { return Stage(size, {}, with_chalk(bond)); }

inline double utilisation_at(const Engine& sim, CellPos pos) { return to_double(figures(sim, pos).utilisation); }

inline double peak_utilisation(const Engine& sim, std::string_view name = "chalk") {
  FigureReader reader(sim.world(), sim.structure());
  std::vector<CellPos> blocks = where(sim, name);
  std::ranges::sort(blocks, UprightOrder{});
  Fixed peak = 0;
  for (const CellPos pos : blocks) peak = std::max(peak, reader.at(pos).value_or(BlockFigures{}).utilisation);
  return to_double(peak);
}

/// A half ring of chalk, two thick and three wide, on the floor. It is cut off beyond `last_x`.
inline void add_arch(Stage& stage, CellPos corner, int radius, int last_x = INT32_MAX) {
  Box{{}, {std::min(2 * radius, last_x), radius, 0}}.for_each_cell([&](CellPos pos) {
    const int squared = (pos.x - radius) * (pos.x - radius) + pos.y * pos.y;
    if (squared > (radius - 2) * (radius - 2) && squared <= radius * radius)
      stage.box(corner + pos, corner + pos + CellPos{0, 0, 2}, "chalk");
  });
}

/// Floors of chalk, six cells apart, on a grid of columns that are ten apart. Returns the box around it.
inline Box add_storeys(Stage& stage, CellPos corner, int bays, int storeys) {
  const CellPos far = corner + CellPos{10 * bays, 6 * storeys - 1, 10 * bays};
  for (int y = corner.y + 5; y <= far.y; y += 6) stage.box({corner.x, y, corner.z}, {far.x, y, far.z}, "chalk");
  for (int x = corner.x; x <= far.x; x += 10) {
    for (int z = corner.z; z <= far.z; z += 10) stage.box({x, corner.y, z}, {x, far.y, z}, "chalk");
  }
  return {corner, far};
}

}  // namespace cairn::sim
