#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "tests/sim/site.hpp"

namespace cairn::sim {
namespace {

/// The mean position along x and along z, weighed by level where there is one.
std::array<double, 2> centre_of(const Engine& sim, std::string_view name) {
  double total = 0, x = 0, z = 0;
  for (const CellPos pos : where(sim, name)) {
    const double weight = std::max<int>(1, sim.world().at(pos).level);
    total += weight;
    x += weight * pos.x;
    z += weight * pos.z;
  }
  return {x / total, z / total};
}

/// Every rule at once, across chunk borders on both sides of zero.
Scene mayhem() {
  Scene scene = site_within(Box{{-36, -4, -20}, {35, 35, 35}},
                            {fill({-36, -3, -20}, {-28, 6, 35}, "water"), fill({-4, 20, -4}, {3, 25, 3}, "sand"),
                             Fill{{{-20, 8, 0}, {-16, 10, 4}}, id("oil"), 7}, fill({24, 10, 24}, {35, 10, 35}, "rock"),
                             fill({26, 11, 26}, {35, 12, 35}, "timber"), fill({10, -3, 10}, {11, 12, 11}, "pier"),
                             fill({8, 13, 8}, {13, 14, 13}, "plank"), fill({20, -3, -8}, {20, 14, -8}, "pier"),
                             fill({21, 11, -8}, {31, 14, -8}, "plank"), put({30, 2, 0}, "spring")});
  scene.edits.push_back({1, Ignite{{{30, 12, 30}, {32, 12, 32}}}});
  scene.edits.push_back({8, Explode{{10, 2, 10}, 4, 60}});
  return scene;
}

std::vector<std::uint64_t> hashes_of(Engine& sim, int ticks, bool kept_awake = false) {
  std::vector<std::uint64_t> hashes;
  for (int i = 0; i < ticks; ++i) {
    if (kept_awake) sim.wake_everything();
    sim.step();
    hashes.push_back(sim.hash());
  }
  return hashes;
}

TEST(Liquid, KeepsItsVolumeAcrossAChunkCornerAtNegativeCoordinates) {
  Engine sim(site_within(Box{{-45, -40, -45}, {-20, -20, -20}}, {fill({-33, -39, -36}, {-32, -34, -30}, "rock"),
                                                                 fill({-35, -30, -35}, {-30, -26, -30}, "water")}));
  for (int tick = 0; tick < 80; ++tick) {
    sim.step();
    ASSERT_EQ(volume(sim, "water"), 180 * full_level) << "tick " << tick;
  }
  EXPECT_EQ(extent(sim, "water").low, (CellPos{-45, -39, -45}));
}

TEST(Liquid, FavoursNoDirection) {
  Engine sim(site({61, 12, 61}, {fill({27, 1, 27}, {33, 10, 33}, "water")}));
  run(sim, 40);
  for (const double centre : centre_of(sim, "water")) EXPECT_NEAR(centre, 30, 0.5);
  const CellPos size = extent(sim, "water").size();
  EXPECT_GT(size.x, 20);
  EXPECT_NEAR(size.x, size.z, 2);
}

TEST(Liquid, FlowsOverAChunkBorderAsItDoesInsideAChunk) {
  const auto levels_from = [](CellPos corner) {
    const Box bounds{corner, corner + CellPos{19, 11, 19}};
    Engine sim(site_within(bounds, {fill(corner + CellPos{7, 4, 6}, corner + CellPos{12, 10, 11}, "water")}));
    run(sim, 30);
    std::vector<int> levels;
    bounds.for_each_cell([&](CellPos pos) { levels.push_back(sim.world().at(pos).level); });
    return levels;
  };
  // Even shifts, which keep each cell's partners.
  EXPECT_EQ(levels_from({22, 26, 22}), levels_from({4, 4, 4}));
  EXPECT_EQ(levels_from({-10, -2, -10}), levels_from({4, 4, 4}));
}

TEST(Liquid, StaysBehindAWallThatMeetsOnlyAtEdges) {
  std::vector<Edit> edits{fill({0, 1, 0}, {6, 3, 6}, "water")};
  for (int x = 0; x < 16; ++x) edits.emplace_back(fill({x, 1, 15 - x}, {x, 4, 15 - x}, "rock"));
  Engine sim(site({16, 5, 16}, edits));
  settle(sim);
  int farthest = 0;
  for (const CellPos pos : where(sim, "water")) farthest = std::max(farthest, pos.x + pos.z);
  EXPECT_EQ(farthest, 14);
}

TEST(Liquid, TheLighterEndsOnTop) {
  Engine sim(site({4, 12, 4}, {fill({0, 1, 0}, {3, 3, 3}, "oil"), fill({0, 4, 0}, {3, 6, 3}, "water")}));
  settle(sim);
  EXPECT_EQ(extent(sim, "water"), (Box{{0, 1, 0}, {3, 3, 3}}));
  EXPECT_EQ(volume(sim, "oil"), 48 * full_level);
}

TEST(Liquid, ASpringFillsItsBasinAndStops) {
  Engine sim(site({5, 4, 5}, {put({2, 3, 2}, "spring")}));
  settle(sim);
  EXPECT_EQ(count(sim, "water"), 5 * 3 * 5 - 1);
}

TEST(Powder, HeapsEvenlyAndLosesNoGrain) {
  Engine sim(site_within(Box{{-16, 0, -16}, {15, 47, 15}}, {fill({-2, 12, -2}, {1, 41, 1}, "sand")}));
  settle(sim);
  EXPECT_EQ(count(sim, "sand"), 480);
  for (const CellPos pos : where(sim, "sand")) EXPECT_NE(name_at(sim, pos - up), "air") << pos;
  EXPECT_NEAR(extent(sim, "sand").high.y, 8, 4);
  for (const double centre : centre_of(sim, "sand")) EXPECT_NEAR(centre, -0.5, 0.75);
}

TEST(Powder, SinksWithItsVariantAndKeepsTheWater) {
  Engine sim(site({6, 16, 6}, {fill({0, 1, 0}, {5, 5, 5}, "water"), Fill{{{0, 9, 0}, {5, 10, 5}}, id("sand"), 9}}));
  settle(sim);
  EXPECT_EQ(count(sim, "sand"), 72);
  EXPECT_LE(extent(sim, "sand").high.y, 3);
  EXPECT_EQ(volume(sim, "water"), 180 * full_level);
  for (const CellPos pos : where(sim, "sand")) EXPECT_EQ(sim.world().at(pos).variant, 9);
}

TEST(Fire, SpreadsInACircle) {
  const Box field{{-40, 1, -40}, {40, 1, 40}};
  Engine sim(
      site_within(Box{{-40, 0, -40}, {40, 3, 40}}, {Fill{field, id("timber")}, Ignite{{{-1, 1, -1}, {1, 1, 1}}}}));
  while (field.volume() - count(sim, "timber") < 1500 && !sim.at_rest()) run(sim, 20);
  int burnt = 0, near_diagonals = 0;
  field.for_each_cell([&](CellPos pos) {
    if (name_at(sim, pos) == "timber") return;
    ++burnt;
    const auto [nearer, farther] = std::minmax({std::abs(pos.x), std::abs(pos.z)});
    near_diagonals += nearer > (std::sqrt(2.0) - 1) * farther ? 1 : 0;  // The tangent of 22.5 degrees.
  });
  ASSERT_GE(burnt, 1500);
  EXPECT_NEAR(static_cast<double>(near_diagonals) / burnt, 0.5, 0.05);
}

TEST(Fire, LeavesAshAndSmokeAndEndsAtAGap) {
  Engine sim(site({28, 8, 12}, {fill({0, 1, 0}, {15, 2, 11}, "timber"), fill({22, 1, 0}, {27, 2, 11}, "timber"),
                                Ignite{{{2, 2, 4}, {4, 2, 6}}}}));
  run(sim, 80);
  EXPECT_GT(count(sim, "smoke"), 0);
  settle(sim);
  EXPECT_NEAR(count(sim, "timber"), 144 + 10, 10);
  EXPECT_NEAR(count(sim, "ash"), 384 / 4.0, 30);
  EXPECT_EQ(count(sim, "smoke"), 0);
}

TEST(Fire, BurnsForTheMaterialsTime) {
  Engine sim(site({3, 3, 3}, {put({1, 1, 1}, "timber"), Ignite{{{1, 1, 1}, {1, 1, 1}}}}));
  run(sim, 55);
  EXPECT_EQ(count(sim, "timber"), 1);
  run(sim, 9);
  EXPECT_EQ(count(sim, "timber"), 0);
}

TEST(Fire, IsQuenchedByWater) {
  const Box deck{{0, 1, 0}, {7, 1, 7}};
  Engine sim(site({8, 6, 8}, {Fill{deck, id("timber")}, Ignite{deck}}));
  run(sim, 10);
  EXPECT_GT(sim.world().at({3, 1, 3}).burn, 0);
  edit(sim, fill({0, 3, 0}, {7, 3, 7}, "water"));
  settle(sim);
  EXPECT_EQ(count(sim, "timber"), 64);
  EXPECT_EQ(sim.world().at({3, 1, 3}).burn, 0);
}

TEST(Sleep, AWorldAtRestStaysAsItIsEvenWhenWoken) {
  Engine sim(site_within(Box{{-6, 0, -6}, {5, 15, 5}},
                         {fill({-6, 1, -6}, {-2, 6, 5}, "water"), fill({0, 6, 0}, {2, 12, 2}, "sand")}));
  settle(sim);
  const std::uint64_t hash = sim.hash();
  sim.wake_everything();
  for (int i = 0; i < 8; ++i) EXPECT_TRUE(sim.step().changed.empty());
  EXPECT_TRUE(sim.at_rest());
  EXPECT_EQ(sim.hash(), hash);
}

TEST(Sleep, WakingEverythingAtEachTickChangesNothing) {
  Engine sleepy(mayhem()), wakeful(mayhem());
  EXPECT_EQ(hashes_of(wakeful, 80, true), hashes_of(sleepy, 80));
}

TEST(Determinism, HoldsForEveryThreadCount) {
  Engine alone(mayhem());
  const auto expected = hashes_of(alone, 60);
  for (const int threads : {2, 3, 8}) {
    Engine sim(mayhem(), {.threads = threads});
    EXPECT_EQ(hashes_of(sim, 60), expected) << threads << " threads";
  }
}

TEST(Determinism, HoldsForEveryInstructionSet) {
  Engine fastest(mayhem());
  const auto expected = hashes_of(fastest, 40);
  EXPECT_EQ(supported_kernels().back().name, "scalar");
  for (const Kernels& kernels : supported_kernels()) {
    Engine sim(mayhem(), {.kernels = &kernels});
    EXPECT_EQ(hashes_of(sim, 40), expected) << kernels.name;
  }
}

TEST(Determinism, TheSeedMatters) {
  Scene reseeded = mayhem();
  ++reseeded.seed;
  Engine one(mayhem()), other(reseeded);
  EXPECT_NE(hashes_of(one, 20), hashes_of(other, 20));
}

TEST(Hash, FollowsTheCellsAndNotTheirHistory) {
  Engine west(site({40, 4, 4}, {put({1, 1, 1}, "pier")})), east(site({40, 4, 4}, {put({33, 1, 1}, "pier")}));
  EXPECT_NE(west.hash(), east.hash());
  edit(west, Place{{{{1, 1, 1}, air}, {{33, 1, 1}, id("pier")}}});
  EXPECT_EQ(west.hash(), east.hash());
}

TEST(Edits, OneBadEditRefusesTheWholeTick) {
  Engine sim(site({4, 4, 4}));
  for (const Edit& bad : {Edit{put({4, 1, 1}, "pier")}, Edit{Fill{{}, 254}}, Edit{Explode{{1, 1, 1}, 0, 5}}}) {
    EXPECT_THROW(sim.step(std::vector<Edit>{put({1, 1, 1}, "pier"), bad}), std::invalid_argument);
  }
  EXPECT_EQ(sim.tick(), 0U);
  EXPECT_EQ(count(sim, "pier"), 0);
}

TEST(Schedule, AnEditFromOutsideCallsOffThoseThatAreUnlessEdited) {
  Scene scene = site({8, 8, 8});
  scene.edits.push_back({5, put({1, 1, 1}, "iron"), "", true});
  scene.edits.push_back({5, put({2, 1, 2}, "plank")});
  Engine alone(scene), visited(scene);
  edit(alone, SetWind{{1, 1}});
  edit(visited, put({6, 1, 6}, "pier"));
  Saved saved{scene, visited.progress()};
  Engine loaded(std::move(saved));
  for (Engine* sim : {&alone, &visited, &loaded}) {
    run(*sim, 4);
    settle(*sim);
    EXPECT_EQ(count(*sim, "iron"), sim == &alone ? 1 : 0);
    EXPECT_EQ(count(*sim, "plank"), 1);
  }
}

}  // namespace
}  // namespace cairn::sim
