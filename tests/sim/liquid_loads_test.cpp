#include "sim/structure/liquid/heads.hpp"
#include "tests/sim/chalk.hpp"

namespace cairn::sim {
namespace {

using enum Event::Kind;

/// A wall at x = 10 and 11, 12 high, that only its foot holds. The lake west of it is this deep.
Stage dam(double bond, int depth = 12, std::string_view liquid = "water") {
  Stage stage = chalk_stage({40, 16, 4}, bond);
  return stage.box({10, 1, 0}, {11, 12, 3}, "chalk").box({0, 1, 0}, {9, depth, 3}, liquid);
}

bool bursts(Engine& sim, int ticks = 200) {
  const int blocks = count(sim, "chalk");
  run(sim, ticks);
  return count(sim, "chalk") < blocks;
}

bool bursts(const Stage& stage) {
  Engine sim(stage.scene);
  return bursts(sim);
}

TEST(Dam, HasTheStressOfACantileverUnderATriangleOfPressure) {
  // Its own weight presses the wet side of its foot shut.
  const auto demand = [](double density) { return (density * 12 * 12 * 12 / 4 - 12) / 3; };
  EXPECT_NEAR(peak_utilisation(Engine(dam(300).scene)), demand(1) / 300, 0.03);
  EXPECT_NEAR(peak_utilisation(Engine(dam(300, 12, "oil").scene)), demand(0.8) / 300, 0.03);
}

TEST(Dam, HoldsALakeOnlyIfItIsStrongEnough) {
  EXPECT_FALSE(bursts(dam(185)));
  Engine sim(dam(105).scene);
  EXPECT_FALSE(sim.problems().empty());
  EXPECT_TRUE(bursts(sim));
  EXPECT_GT(extent(sim, "water").high.x, 20);
}

TEST(Dam, FeelsNothingBetweenEqualLakesUntilOneIsDrained) {
  Engine sim(dam(30).box({12, 1, 0}, {39, 12, 3}, "water").scene);
  EXPECT_FALSE(bursts(sim));
  edit(sim, Fill{{{12, 1, 0}, {39, 15, 3}}, air});
  EXPECT_TRUE(bursts(sim));
}

TEST(Dam, FeelsTheDifferenceOfTwoLakesThatOneLosesSlowly) {
  Engine sim(dam(60).box({12, 1, 0}, {39, 12, 3}, "water").scene);
  EXPECT_FALSE(WorldReader(sim.world()).mark({10, 1, 0})) << "equal lakes need no solve";
  edit(sim, Fill{{{39, 1, 0}, {39, 1, 0}}, sim.world().materials().id("drain")});
  EXPECT_FALSE(bursts(sim, 10));
  EXPECT_TRUE(bursts(sim, 3000));
}

TEST(Dam, BurstsWhenASpringHasRaisedTheLake) {
  Engine sim(dam(60, 6).scene);
  EXPECT_FALSE(bursts(sim));
  edit(sim, Fill{{{2, 14, 0}, {2, 14, 3}}, sim.world().materials().id("spring")});
  EXPECT_TRUE(bursts(sim, 600));
}

TEST(Dam, BurstsWhenItsDrySideIsDugAway) {
  Engine sim(dam(100).box({12, 1, 0}, {17, 12, 3}, "chalk").scene);
  EXPECT_FALSE(bursts(sim));
  edit(sim, Fill{{{12, 1, 0}, {17, 12, 3}}, air});
  EXPECT_TRUE(bursts(sim));
}

TEST(Dam, BurstsWhenItIsThinnedFarFromTheWater) {
  Stage stage = chalk_stage({96, 36, 2}, 5);
  Engine sim(stage.box({4, 1, 0}, {90, 30, 1}, "chalk").box({0, 1, 0}, {3, 30, 1}, "water").scene);
  EXPECT_FALSE(bursts(sim, 20));
  edit(sim, Fill{{{32, 1, 0}, {95, 35, 1}}, air});
  EXPECT_TRUE(bursts(sim, 20));
}

TEST(Dam, OfLeavesHoldsNoLake) {
  Stage stage({24, 48, 8});
  Engine sim(stage.box({10, 1, 0}, {10, 41, 7}, "leaves").box({0, 1, 0}, {9, 40, 7}, "water").scene);
  run(sim, 100);
  EXPECT_GT(extent(sim, "water").high.x, 14);
}

TEST(Dam, FeelsTheSpeedOfASurgeAsWellAsItsDepth) {
  Engine sim(Stage({60, 16, 1}).box({0, 1, 0}, {19, 8, 0}, "water").box({40, 1, 0}, {40, 15, 0}, "bedrock").scene);
  const CellPos foot{39, 1, 0};
  while (sim.world().at(foot).level < full_level && sim.tick() < 100) sim.step();
  const double depth =
      (sim.world().at(foot).level + sim.world().at(foot + up).level + sim.world().at(foot + up + up).level) / 255.0;
  const double speed = 2 * sim.flow_at(foot).x * 20;
  EXPECT_GT(speed, 5);
  EXPECT_NEAR(to_double(Heads(sim.world()).push(foot, sides[0])), depth - 0.5 + speed * speed / (2 * 9.81), 0.01);
}

TEST(Dam, IsNotSolvedAgainForARipple) {
  Engine sim(dam(185, 10).box({0, 11, 0}, {9, 11, 1}, "water").scene);
  settle(sim);
  const double before = peak_utilisation(sim);
  edit(sim, Fill{{{4, 14, 1}, {4, 14, 1}}, sim.world().materials().id("water")});
  while (!sim.at_rest()) {
    sim.step();
    ASSERT_EQ(peak_utilisation(sim), before);
  }
}

/// A room of air on the bed of a sea. Its walls are anchors, and its roof is chalk, 16 square.
Stage sunken_room(double bond, int depth) {
  Stage stage = chalk_stage({24, 40, 24}, bond);
  stage.box({0, 1, 0}, {23, 5 + depth, 23}, "water").box({3, 1, 3}, {20, 5, 20}, "bedrock");
  return stage.box({4, 1, 4}, {19, 4, 19}, "air").box({4, 5, 4}, {19, 5, 19}, "chalk");
}

TEST(Roof, OfASunkenRoomBearsTheSeaAboveIt) {
  const double demand = 2 * 0.0513 * 16 * 16 * (1 + 20);
  EXPECT_NEAR(peak_utilisation(Engine(sunken_room(2 * demand, 20).scene)), 0.5, 0.03);
  EXPECT_TRUE(bursts(sunken_room(0.75 * demand, 20)));
}

TEST(Roof, OfAFloodedRoomBearsNone) {
  Stage stage = sunken_room(50, 20);
  EXPECT_FALSE(bursts(stage.box({4, 1, 4}, {19, 4, 19}, "water").box({3, 1, 10}, {3, 2, 11}, "water")));
}

TEST(Roof, IsLiftedOffACisternThatAShaftFeeds) {
  const auto cistern = [](int head) {
    Stage stage = chalk_stage({24, 40, 18}, 200);
    stage.box({0, 1, 0}, {17, 5, 17}, "bedrock").box({18, 1, 0}, {23, 38, 17}, "bedrock");
    stage.box({1, 5, 1}, {16, 5, 16}, "chalk").box({1, 1, 1}, {16, 4, 16}, "water");
    stage.box({17, 1, 8}, {20, 2, 9}, "water").box({20, 3, 8}, {21, 38, 9}, "air");
    return stage.box({20, 1, 8}, {21, 4 + head, 9}, "water");
  };
  EXPECT_FALSE(bursts(cistern(4)));
  EXPECT_TRUE(bursts(cistern(20)));
}

/// A wall of wood, 8 high, on a bed of sand that is sunk in the floor.
Stage wall_on_sand(int thickness, int depth) {
  Stage stage({40, 16, 4});
  stage.box({0, 1, 0}, {39, 1, 3}, "bedrock").box({8, 1, 0}, {24, 1, 3}, "sand");
  return stage.box({10, 2, 0}, {9 + thickness, 9, 3}, "wood").box({0, 2, 0}, {9, 1 + depth, 3}, "water");
}

TEST(WallOnSand, SlidesWhenThePushPassesItsFriction) {
  // 8 × 8 of wood weighs 38.4, and holds 0.6 of that. Water pushes with half of its depth squared.
  EXPECT_TRUE(Engine(wall_on_sand(8, 6).scene).problems().empty());
  Engine sim(wall_on_sand(8, 8).scene);
  const std::vector<Problem> problems = sim.problems();
  ASSERT_EQ(problems.size(), 1U);
  EXPECT_EQ(problems[0].kind, FailureKind::sliding);
  EXPECT_NEAR(to_double(problems[0].utilisation), 32 / (0.6 * 38.4), 0.01);
  const int water = volume(sim, "water");
  EXPECT_FALSE(of_kind(settle(sim), slid).empty());
  EXPECT_GT(extent(sim, "wood").low.x, 10);
  EXPECT_EQ(count(sim, "wood"), 8 * 8 * 4);
  EXPECT_EQ(volume(sim, "water"), water);
  EXPECT_TRUE(balances(sim));
}

TEST(WallOnSand, ComesToRestWhereTheWorldsSideStopsIt) {
  Engine sim(wall_on_sand(8, 8).box({18, 9, 0}, {39, 9, 0}, "floor").scene);
  EXPECT_TRUE(settle(sim).empty());
}

TEST(WallOnSand, SlidesEvenIfItIsAsWideAsGround) {
  Stage stage({64, 34, 26});
  stage.box({8, 1, 0}, {63, 1, 25}, "sand").box({10, 2, 0}, {35, 31, 25}, "wood").box({0, 2, 0}, {9, 31, 25}, "water");
  const std::vector<Problem> problems = Engine(stage.box({0, 1, 0}, {7, 1, 25}, "bedrock").scene).problems();
  ASSERT_EQ(problems.size(), 1U);
  EXPECT_NEAR(to_double(problems[0].utilisation), 30 * 30 / 2.0 / (0.6 * 0.6 * 26 * 30), 0.01);
}

TEST(Dam, IsRelievedByABankOfSandButNotByALining) {
  const auto fails = [](int sand) {
    Stage stage = dam(80);
    stage.box({12, 1, 0}, {11 + sand, 12, 3}, "sand").box({12 + sand, 1, 0}, {12 + sand, 12, 3}, "leaves");
    return !Engine(stage.scene).problems().empty();
  };
  EXPECT_TRUE(fails(1));
  EXPECT_FALSE(fails(16));
}

TEST(WallOnSand, TipsOverIfItIsThin) {
  Engine sim(wall_on_sand(1, 4).scene);
  ASSERT_EQ(sim.problems().size(), 1U);
  EXPECT_EQ(sim.problems()[0].kind, FailureKind::toppling);
  EXPECT_FALSE(of_kind(settle(sim), toppled).empty());
  EXPECT_GT(extent(sim, "wood").high.x, 13);
}

TEST(Dam, WhoseFootIsBrokenGivesWay) {
  Engine sim(dam(400).scene);
  EXPECT_FALSE(bursts(sim));
  edit(sim, Fill{{{10, 1, 0}, {11, 1, 3}}, sim.world().materials().id("rubble")});
  run(sim, 200);
  EXPECT_GT(extent(sim, "water").high.x, 20);
}

TEST(Dam, HoldsAsAnArchWhereAStraightOneBursts) {
  const auto across_gorge = [](double rise) {
    Stage stage = chalk_stage({36, 24, 34}, 105);
    stage.box({0, 1, 0}, {35, 22, 0}, "bedrock").box({0, 1, 33}, {35, 22, 33}, "bedrock");
    for (int z = 1; z <= 32; ++z) {
      const int x = 20 - static_cast<int>(std::lround(rise * (1 - std::pow((z - 16.5) / 16, 2))));
      stage.box({0, 1, z}, {x - 1, 20, z}, "water").box({x, 1, z}, {x + 2, 21, z}, "chalk");
    }
    return peak_utilisation(Engine(stage.scene));
  };
  EXPECT_GT(across_gorge(0), 1.1);
  EXPECT_LT(across_gorge(8), 0.9);
}

}  // namespace
}  // namespace cairn::sim
