// The analysis alone, against figures worked by hand. docs/structure.md shows the working.
#include "tests/sim/site.hpp"

namespace cairn::sim {
namespace {

constexpr double rounding = 0.001;

/// Planks that stick out from a rock post at x = -1, from y = 10 up.
Scene cantilever(int length, int thickness = 1) {
  return site_within(Box{{-4, 0, -2}, {27, 23, 2}}, {fill({-1, 1, 0}, {-1, 20, 0}, "rock"),
                                                     fill({0, 10, 0}, {length - 1, 9 + thickness, 0}, "plank")});
}

std::vector<FailureKind> failures_in(Scene scene) {
  std::vector<FailureKind> kinds;
  for (const Problem& problem : Engine(std::move(scene)).problems()) kinds.push_back(problem.kind);
  return kinds;
}

double load(const Engine& sim, CellPos pos) { return to_double(figures(sim, pos).load); }
double utilisation(const Engine& sim, CellPos pos) { return to_double(figures(sim, pos).utilisation); }
double stress(const Engine& sim, CellPos pos) { return to_double(figures(sim, pos).stress); }

TEST(Cantilever, HasTheFiguresOfABeam) {
  const Engine sim(cantilever(4));
  for (int x = 0; x < 4; ++x) {
    const int beyond = 4 - x;
    EXPECT_EQ(figures(sim, {x, 10, 0}).generation, x + 1);
    EXPECT_NEAR(load(sim, {x, 10, 0}), beyond, rounding);
    EXPECT_NEAR(utilisation(sim, {x, 10, 0}), beyond * beyond / 36.0, rounding);
    EXPECT_NEAR(stress(sim, {x, 10, 0}), 0.75, rounding);
  }
}

TEST(Cantilever, ReachesItsSpanAndTwiceThatWhenFourTimesAsThick) {
  EXPECT_TRUE(failures_in(cantilever(6)).empty());
  EXPECT_EQ(failures_in(cantilever(7)), std::vector{FailureKind::joint});
  EXPECT_TRUE(failures_in(cantilever(12, 4)).empty());
  EXPECT_EQ(failures_in(cantilever(13, 4)), std::vector{FailureKind::joint});
}

TEST(Bridge, SharesItsMiddleBetweenItsEndsUntilOneIsCut) {
  Engine sim(frozen(site({40, 8, 1}, {fill({29, 1, 0}, {29, 4, 0}, "pier"), fill({35, 1, 0}, {35, 4, 0}, "pier"),
                                      fill({30, 4, 0}, {34, 4, 0}, "plank")})));
  EXPECT_EQ(figures(sim, {32, 4, 0}).generation, 3);
  EXPECT_NEAR(load(sim, {30, 4, 0}), 2.5, rounding);
  EXPECT_NEAR(load(sim, {34, 4, 0}), 2.5, rounding);
  edit(sim, put({35, 1, 0}, "air"));
  EXPECT_EQ(figures(sim, {35, 4, 0}).generation, 6);
  EXPECT_NEAR(load(sim, {30, 4, 0}), 5 + 3 * 4, rounding);
}

TEST(Generations, ARingCannotHoldItselfUp) {
  Engine sim(
      frozen(site_within(Box{{-4, 0, -4}, {4, 8, 4}}, {fill({-1, 5, -1}, {1, 5, 1}, "iron"), put({0, 5, 0}, "air"),
                                                       fill({-1, 1, -1}, {-1, 4, -1}, "iron")})));
  EXPECT_EQ(figures(sim, {1, 5, 1}).generation, 4);
  edit(sim, put({-1, 1, -1}, "air"));
  for (const CellPos pos : where(sim, "iron")) EXPECT_EQ(figures(sim, pos).generation, -1);
  EXPECT_EQ(sim.problems(), (std::vector<Problem>{{FailureKind::floating, {{-1, 2, -1}, {1, 5, 1}}, 11}}));
}

TEST(Generations, TheWorldsFloorAnchors) {
  const Engine sim(site(
      {4, 4, 1}, {fill({0, 0, 0}, {3, 0, 0}, "air"), fill({0, 0, 0}, {0, 2, 0}, "pier"), put({1, 2, 0}, "plank")}));
  EXPECT_EQ(figures(sim, {1, 2, 0}).generation, 1);
}

TEST(Column, IsCrushedAboveItsHeightUnlessBraced) {
  const auto wall = [](int height, int width) {
    return site({4, 32, 1}, {fill({0, 1, 0}, {width - 1, height, 0}, "tile")});
  };
  EXPECT_NEAR(utilisation(Engine(wall(9, 1)), {0, 1, 0}), 0.75, rounding);
  EXPECT_TRUE(failures_in(wall(12, 1)).empty());
  EXPECT_EQ(failures_in(wall(13, 1)), std::vector{FailureKind::crushing});
  EXPECT_TRUE(failures_in(wall(24, 2)).empty());
}

TEST(Cord, TearsAboveThreeTimesItsBond) {
  const auto hanging = [](int length) {
    return site({1, 32, 1}, {put({0, 30, 0}, "rock"), fill({0, 30 - length, 0}, {0, 29, 0}, "cord")});
  };
  EXPECT_TRUE(failures_in(hanging(12)).empty());
  EXPECT_EQ(failures_in(hanging(13)), std::vector{FailureKind::tearing});
}

TEST(Crane, TopplesWithoutACounterweight) {
  Engine sim(
      frozen(site({32, 16, 1}, {fill({16, 1, 0}, {16, 12, 0}, "pier"), fill({17, 9, 0}, {26, 12, 0}, "plank")})));
  const std::vector<Problem> problems = sim.problems();
  ASSERT_EQ(problems.size(), 1U);
  EXPECT_EQ(problems[0].kind, FailureKind::toppling);
  // Just under the jib: a moment of 220 and a weight of 56 on one face with a bond of 64.
  EXPECT_EQ(problems[0].place, (Box{{16, 9, 0}, {16, 9, 0}}));
  EXPECT_NEAR(to_double(problems[0].utilisation), (6 * 220 - 56) / (3 * 64.0), rounding);
  edit(sim, fill({6, 9, 0}, {15, 12, 0}, "plank"));
  EXPECT_TRUE(sim.problems().empty());
}

TEST(Footing, OfMoreThan256FacesCannotTopple) {
  const auto wall_on_sand = [](int length) {
    return site({4, 6, 260},
                {fill({0, 1, 0}, {0, 1, length - 1}, "sand"), fill({0, 2, 0}, {2, 2, length - 1}, "plank")});
  };
  EXPECT_EQ(failures_in(wall_on_sand(256)), std::vector{FailureKind::toppling});
  EXPECT_TRUE(failures_in(wall_on_sand(257)).empty());
}

TEST(Footing, ANeckFarBelowAWideStoreyIsFound) {
  Engine sim(frozen(site({40, 16, 20}, {fill({10, 1, 9}, {10, 4, 10}, "cord"), fill({0, 5, 0}, {19, 8, 19}, "iron")})));
  const auto topples = [&] { return std::ranges::count(sim.problems(), FailureKind::toppling, &Problem::kind); };
  EXPECT_EQ(topples(), 0);
  edit(sim, fill({10, 9, 0}, {19, 12, 19}, "iron"));
  EXPECT_EQ(topples(), 1);
}

TEST(LooseLoads, AStackThatComesToRestOnSandUnloadsWhatItHungFrom) {
  // The sand's tray hangs from the east until a shorter path from the west gives it the generation of the block on top.
  Engine sim(frozen(
      site({8, 8, 1}, {fill({0, 1, 0}, {0, 5, 0}, "rock"), fill({1, 5, 0}, {3, 5, 0}, "plank"), put({3, 4, 0}, "sand"),
                       fill({2, 3, 0}, {6, 3, 0}, "plank"), fill({7, 1, 0}, {7, 3, 0}, "rock")})));
  EXPECT_NEAR(load(sim, {1, 5, 0}), 3, rounding);
  edit(sim, put({1, 3, 0}, "plank"));
  EXPECT_NEAR(load(sim, {1, 5, 0}), 2, rounding);
}

TEST(LooseLoads, SandAndWhatStandsOnItWeighOnTheBeamBelow) {
  Scene scene = cantilever(3);
  scene.edits.push_back({0, fill({2, 11, 0}, {2, 12, 0}, "sand")});
  scene.edits.push_back({0, put({2, 13, 0}, "pier")});
  const Engine sim(scene);
  EXPECT_NEAR(load(sim, {2, 10, 0}), 1 + 2 * 2 + 4, rounding);
  EXPECT_EQ(figures(sim, {2, 13, 0}).generation, 3);
}

TEST(LooseLoads, SandDoesNotHangFromACeiling) {
  Scene scene = cantilever(1);
  scene.edits.push_back({0, fill({0, 11, 0}, {0, 13, 0}, "sand")});
  scene.edits.push_back({0, put({0, 14, 0}, "rock")});
  EXPECT_NEAR(load(Engine(scene), {0, 10, 0}), 1 + 3 * 2, rounding);
}

TEST(LooseLoads, FullCellsOfLiquidWeigh) {
  Engine sim(site({2, 12, 1}, {fill({0, 1, 0}, {0, 11, 0}, "rock"), put({1, 3, 0}, "plank")}));
  edit(sim, fill({1, 6, 0}, {1, 10, 0}, "water"));
  settle(sim);
  EXPECT_NEAR(load(sim, {1, 3, 0}), 6, rounding);
}

TEST(Stress, IsWhatTheBlocksAroundDoNotSupport) {
  const Engine sim(
      site({2, 6, 1}, {put({0, 1, 0}, "tile"), fill({0, 2, 0}, {0, 3, 0}, "pier"), put({1, 3, 0}, "pier")}));
  EXPECT_EQ(stress(sim, {0, 1, 0}), 0);
  EXPECT_EQ(stress(sim, {0, 2, 0}), 4);
  EXPECT_EQ(stress(sim, {0, 3, 0}), 0);
  EXPECT_EQ(stress(sim, {1, 3, 0}), 3);
}

Scene powered_cantilever(int length) {
  Scene scene = cantilever(length);
  scene.edits.push_back({0, put({-1, 21, 0}, "core")});
  return scene;
}

TEST(PowerField, HoldsWhileItCanPayAndSaysWhenItCannot) {
  Engine sim(powered_cantilever(12));
  EXPECT_TRUE(settle(sim).empty());
  ASSERT_EQ(sim.structure().power().fields().size(), 1U);
  EXPECT_EQ(sim.structure().power().fields()[0].demand, 9 * fixed_one);
  EXPECT_EQ(of_kind(edit(sim, put({12, 10, 0}, "plank")).events, Event::Kind::field_failed).size(), 1U);
  settle(sim);
  EXPECT_LT(extent(sim, "plank").high.y, 10);
}

TEST(PowerField, FailsWithItsSource) {
  Engine sim(powered_cantilever(12));
  settle(sim);
  EXPECT_EQ(of_kind(edit(sim, put({-1, 21, 0}, "air")).events, Event::Kind::field_failed).size(), 1U);
  settle(sim);
  EXPECT_LT(extent(sim, "plank").high.y, 10);
}

TEST(PowerField, SourcesThatOverlapPoolTheirPowerAndCountEachBlockOnce) {
  Scene scene = powered_cantilever(16);
  scene.edits.push_back({0, put({-1, 22, 0}, "core")});
  Engine sim(scene);
  ASSERT_EQ(sim.structure().power().fields().size(), 1U);
  EXPECT_EQ(sim.structure().power().fields()[0].power, 18 * fixed_one);
  EXPECT_EQ(sim.structure().power().fields()[0].demand, 12 * fixed_one);
  EXPECT_TRUE(sim.problems().empty());
}

TEST(WhatIf, ReportsWhatWouldFailAndChangesNothing) {
  Engine sim(cantilever(6));
  settle(sim);
  const std::uint64_t hash = sim.hash();
  const BlockFigures root = figures(sim, {0, 10, 0});

  EXPECT_TRUE(sim.what_if({{{{5, 10, 0}, air}}}).problems.empty());
  const std::vector<Problem> longer = sim.what_if({{{{6, 10, 0}, id("plank")}}}).problems;
  ASSERT_EQ(longer.size(), 1U);
  EXPECT_NEAR(to_double(longer[0].utilisation), 49 / 36.0, rounding);
  EXPECT_EQ(sim.what_if({{{{1, 10, 0}, air}}}).problems,
            (std::vector<Problem>{{FailureKind::floating, {{2, 10, 0}, {5, 10, 0}}, 4}}));

  EXPECT_EQ(sim.hash(), hash);
  EXPECT_EQ(figures(sim, {0, 10, 0}), root);
  EXPECT_TRUE(sim.at_rest());
  EXPECT_TRUE(sim.step().changed.empty());
}

TEST(WhatIf, CountsAllThatWouldComeDown) {
  // An arm of six planks, at its limit, and a tower on one leg of two.
  Engine sim(site({32, 24, 4}, {fill({0, 1, 0}, {0, 10, 0}, "rock"), fill({1, 10, 0}, {6, 10, 0}, "plank"),
                                fill({20, 1, 0}, {20, 4, 0}, "iron"), fill({26, 1, 0}, {26, 4, 0}, "iron"),
                                fill({20, 5, 0}, {26, 9, 0}, "iron")}));
  const std::uint64_t hash = sim.hash();
  const Forecast overload = sim.what_if({{{{7, 10, 0}, id("plank")}}});
  ASSERT_EQ(overload.problems.size(), 1U);
  EXPECT_EQ(overload.problems[0].blocks, 1U);
  EXPECT_EQ(overload.blocks_down, 7U);
  EXPECT_EQ(sim.what_if({{{{20, 1, 0}, air}, {{26, 1, 0}, air}}}).blocks_down, 35U + 6);
  EXPECT_EQ(sim.what_if({{{{6, 10, 0}, air}}}).blocks_down, 0U);
  EXPECT_EQ(sim.hash(), hash);
  EXPECT_TRUE(sim.problems().empty());
}

}  // namespace
}  // namespace cairn::sim
