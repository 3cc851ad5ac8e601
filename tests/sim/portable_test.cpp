// These hashes are the same on every processor. `./dev arm64` checks that on a second kind. A change of the rules
// changes them on purpose, along with `rules_version`.
#include "tests/sim/caves.hpp"

namespace cairn::sim {
namespace {

/// Of every tick, with each instruction set that the processor has.
void expect_history(const Scene& scene, int ticks, std::uint64_t expected) {
  for (const Kernels& kernels : supported_kernels()) {
    Engine sim(scene, {.kernels = &kernels});
    std::uint64_t history = 0;
    for (int tick = 0; tick < ticks; ++tick) {
      sim.step();
      history = combine(history, sim.hash());
    }
    EXPECT_EQ(history, expected) << kernels.name;
  }
}

TEST(Portable, EveryProcessorHasTheScalarKernels) { EXPECT_EQ(supported_kernels().back().name, "scalar"); }

TEST(Portable, FluidsHeatAndFire) {
  expect_history(random_cave(1, false), 60, 10194797643359973775U);
  expect_history(random_cave(2, true), 60, 5787550483712220784U);
}

TEST(Portable, WavesPipesJetsAndLayers) {
  Stage stage({48, 24, 12});
  stage.box({0, 1, 0}, {12, 23, 11}, "bedrock")
      .box({0, 6, 0}, {10, 20, 11}, "water")
      .box({0, 21, 0}, {5, 21, 11}, "oil");
  stage.box({11, 12, 2}, {12, 13, 3}, "air")
      .box({11, 1, 8}, {40, 3, 10}, "bedrock")
      .box({10, 2, 9}, {39, 2, 9}, "water");
  stage.box({10, 2, 9}, {10, 5, 9}, "water").cell({39, 3, 9}, "air").box({25, 1, 1}, {26, 2, 4}, "ash");
  expect_history(stage.scene, 80, 3482558343687702811U);
}

TEST(Portable, BodiesThatTumbleSmashAndFloat) {
  Stage stage({24, 24, 16});
  stage.box({0, 1, 0}, {23, 3, 15}, "water").box({12, 1, 0}, {12, 12, 15}, "glass");
  stage.add(stage.launch({2, 9, 4}, {6, 11, 7}, "brick", {22, 1, 3}, {1, 2, 3}))
      .add(stage.launch({3, 5, 9}, {8, 6, 13}, "wood", {1, -4, 0}, {2, 0, 1}));
  expect_history(stage.scene, 50, 6497134441100223974U);
}

TEST(Portable, AvatarsThatWalkSwimAndRide) {
  Stage stage({24, 16, 16});
  stage.box({8, 1, 0}, {23, 3, 15}, "water").box({0, 1, 0}, {7, 3, 15}, "stone");
  stage.add(SpawnAvatar{{}, 1, Vector3{2, 6, 3}}, 1).add(SteerAvatar{{}, 1, {.x = 120, .z = 9, .jump = true}}, 2);
  stage.add(SpawnAvatar{{}, 2, Vector3{14, 7, 11}}, 1)
      .add(stage.launch({11, 4, 8}, {16, 4, 13}, "wood", {2, 0, 0}, {0, 1, 0}), 1);
  expect_history(stage.scene, 50, 11182221098472333909U);
}

TEST(Portable, TerrainCollapseOozesAndARuleTable) {
  std::vector<MaterialSpec> specs = builtin_materials();
  specs.push_back({.name = "zooid", .absorbs = "oil"});
  Stage stage({64, 64, 32}, {}, specs);
  const auto named = [&](std::string_view name) { return stage.scene.materials.id(name); };
  stage.scene.terrain = {.seed = 5, .ground = 20, .hills = 8, .biome_size = 64};
  stage.scene.rules.rules = {{.from = named("leaves"), .to = named("ice"), .chance = 0.02}};
  stage.scene.rules.quantity.carriers = {{named("steel"), 1, 1.0}, {named("stone"), 0.5}, {named("dirt"), 1}};
  stage.box({10, 20, 10}, {11, 50, 11}, "steel").box({10, 51, 10}, {40, 51, 11}, "wood", 2);
  stage.add(Explode{{12, 24, 10}, 5, 200}, 5).add(SpawnOoze{{50, 40, 20}, named("zooid"), 80, {-1, 0, 0}}, 1);
  expect_history(stage.scene, 40, 1064378897618874826U);
}

}  // namespace
}  // namespace cairn::sim
