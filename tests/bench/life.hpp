#pragma once

#include <random>

#include "sim/scene.hpp"

namespace cairn::bench {

/// A third of the cells.
inline std::vector<sim::CellPos> random_soup(sim::CellPos size) {
  std::mt19937 random(1);
  std::vector<sim::CellPos> soup;
  sim::Box{{}, size - sim::CellPos{1, 1, 1}}.for_each_cell([&](sim::CellPos pos) {
    if (random() % 3 == 0) soup.push_back(pos);
  });
  return soup;
}

/// Conway's Life on a torus.
inline sim::Scene life(sim::CellPos size, const std::vector<sim::CellPos>& alive) {
  using namespace sim;
  std::vector<MaterialSpec> specs = builtin_materials();
  specs.push_back({.name = "cell", .anchor = true});
  Scene scene{.bounds = {{}, size - CellPos{1, 1, 1}}, .materials = Materials(specs)};
  scene.edges.fill({Edge::Kind::wrap});
  const MaterialId cell = scene.materials.id("cell");
  scene.rules.rules = {{.from = air, .to = cell, .axes = Axes::xz, .tests = {{{cell}, 0b1000}}},
                       {.from = cell, .to = air, .axes = Axes::xz, .tests = {{{cell}, 0b111110011}}}};
  Place place;
  for (const CellPos pos : alive) place.cells.push_back({pos, cell});
  scene.edits.push_back({0, place});
  return scene;
}

}  // namespace cairn::bench
