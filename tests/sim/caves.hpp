#pragma once

#include <random>

#include "tests/sim/stage.hpp"

namespace cairn::sim {

/// A seeded cave across a corner of chunks, with a random mixture in it. A closed one has no source or sink of
/// matter or heat.
inline Scene random_cave(unsigned seed, bool closed) {
  std::mt19937 random(seed);
  const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
  const auto pick = [&](const auto& choices) { return choices.at(below(choices.size())); };
  constexpr std::array mixture{"air",   "air", "air",  "air",     "air",       "water", "water",
                               "water", "oil", "lava", "sand",    "boulder",   "wood",  "wood",
                               "stone", "ice", "snow", "methane", "chokedamp", "steam", "smoke"};
  constexpr std::array sources{"spring", "drain", "vent", "furnace", "chiller"};

  Stage stage({1, 1, 1}, {.ambient = pick(std::array{20.0, 20.0, -15.0, 120.0})});
  const CellPos size{17 + below(8), 16, 9 + below(4)};
  const CellPos origin{-below(16), 24, -below(8)};
  const Box bounds{origin, origin + size - CellPos{1, 1, 1}};
  stage.scene.bounds = bounds;
  stage.scene.seed = seed;
  stage.scene.edits.clear();
  const auto some_box = [&] {
    const CellPos low = origin + CellPos{below(size.x), below(size.y), below(size.z)};
    return Box::between(low, low + CellPos{below(17) - 8, below(7), below(9) - 4}).clipped(bounds);
  };
  stage.box(bounds.low, bounds.high, "bedrock");
  for (int i = 0; i < 120; ++i) stage.add(Fill{some_box(), i < 50 ? air : stage.scene.materials.id(pick(mixture))});
  for (int i = 0; i < 6; ++i) {
    const std::uint64_t tick = below(60);
    stage.add(Ignite{some_box()}, tick).add(Fill{some_box(), stage.scene.materials.id(pick(mixture))}, tick);
    if (closed) continue;
    // Compilers differ in the order in which they work out a call's arguments.
    const CellPos place = some_box().low;
    stage.cell(place, pick(sources));
  }
  stage.add(SetWind{{below(200) - 100, below(200) - 100}}, 10).add(Explode{some_box().low, 4, 40}, 20);

  using enum Edge::Kind;
  for (const std::size_t side : {0, 1}) {
    const auto any_edge = [&] {
      if (closed || below(3) == 0) return Edge{pick(std::array{wall, reflect})};
      const int top = origin.y + below(size.y);
      return stage.supply(pick(mixture), top);
    };
    const bool wraps = below(3) == 0;
    stage.scene.edges[side] = wraps ? Edge{wrap} : any_edge();
    stage.scene.edges[opposite(side)] = wraps ? Edge{wrap} : any_edge();
  }
  return stage.scene;
}

}  // namespace cairn::sim
