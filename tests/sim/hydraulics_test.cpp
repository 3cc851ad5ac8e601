// Water against the textbook. Lengths are in cells and times in ticks. Each figure is recorded as a property of its
// test, from which docs/liquids.md takes its table.
#include "tests/sim/waters.hpp"

namespace cairn::sim {
namespace {

void expect_within(const std::string& what, double found, double expected, double share) {
  testing::Test::RecordProperty(what, std::to_string(found));
  EXPECT_NEAR(found, expected, share * expected) << what;
}

std::string name_of(const char* what, int first, int second = 0) {
  return what + ('_' + std::to_string(first)) + (second != 0 ? '_' + std::to_string(second) : "");
}

/// Q / (A sqrt(2 g h)) for a tank 24 x 24 with a square hole. The head is its depth less `datum`.
double discharge(const Stage& stage, int floor, int side, double datum) {
  Engine sim(stage.scene);
  const auto root_of_head = [&](int tick) {
    sim.run_to(tick);
    return std::sqrt(cells_in(sim, {{0, floor, 0}, {23, 99, 23}}) / (24 * 24) - datum);
  };
  const double early = root_of_head(40), late = root_of_head(140);
  return 2 * (early - late) * 24 * 24 / (side * side * std::sqrt(2 * earth) * 100);
}

/// Its floor is at y = 11, and the ground beyond its wall is drains.
Stage holed_tank(int head, int side, int length = 29) {
  return Stage({length, head + 12, 24})
      .box({0, 1, 0}, {23, 10, 23}, "bedrock")
      .box({25, 0, 0}, {length - 1, 0, 23}, "drain")
      .box({24, 1, 0}, {24, head + 11, 23}, "bedrock")
      .box({0, 11, 0}, {23, head + 10, 23}, "water")
      .box({24, 11, 11}, {24, 10 + side, 10 + side}, "air");
}

TEST(Hydraulics, AHoleInAWallFollowsTorricelli) {
  for (const auto& [head, side] : {std::pair(4, 1), {16, 1}, {16, 3}})
    expect_within(name_of("head_side", head, side), discharge(holed_tank(head, side), 11, side, side / 2.0), 0.72,
                  0.16);
}

TEST(Hydraulics, AHoleInAFloorFollowsTorricelli) {
  for (const auto& [head, side] : {std::pair(2, 1), {16, 1}, {8, 3}, {16, 6}}) {
    Stage stage({24, head + 10, 24});
    stage.box({}, {23, 0, 23}, "drain")
        .box({0, 8, 0}, {23, 8, 23}, "bedrock")
        .box({0, 9, 0}, {23, 8 + head, 23}, "water");
    stage.box({9, 8, 9}, {8 + side, 8, 8 + side}, "air");
    expect_within(name_of("head_side", head, side), discharge(stage, 9, side, -1), side <= 4 ? 0.82 : 0.55, 0.2);
  }
}

TEST(Hydraulics, APipeLimitsTheFlowByItsBoreAndItsLength) {
  for (const auto& [side, length] : {std::pair(1, 4), {1, 48}, {3, 4}, {3, 48}}) {
    const int far = 32 + length;
    Stage stage({far + 32, 12, 32});
    stage.box({32, 1, 0}, {far - 1, 11, 31}, "bedrock").box({0, 1, 0}, {31, 10, 31}, "water");
    Engine sim(
        stage.box({far, 1, 0}, {far + 31, 4, 31}, "water").box({32, 1, 15}, {far - 1, side, 14 + side}, "water").scene);
    const auto root_of_head = [&](int tick) {
      sim.run_to(tick);
      return std::sqrt((cells_in(sim, {{}, {31, 11, 31}}) - cells_in(sim, {{far, 0, 0}, {999, 11, 31}})) / (32 * 32));
    };
    const double early = root_of_head(250), late = root_of_head(500);
    // Entry, exit, and Darcy's friction.
    expect_within(name_of("side_length", side, length),
                  (early - late) * 32 * 32 / (side * side * std::sqrt(2 * earth) * 250),
                  1 / std::sqrt(1.5 + 0.03 * length / side), 0.25);
  }
}

TEST(Hydraulics, PressureCrossesASleepingTunnelAtOnce) {
  Stage stage({1002, 40, 1});
  stage.box({1, 2, 0}, {1000, 39, 0}, "bedrock").box({0, 1, 0}, {1001, 1, 0}, "water");
  Engine sim(stage.box({0, 2, 0}, {0, 3, 0}, "water").box({1001, 2, 0}, {1001, 3, 0}, "water").scene);
  settle(sim, 10);
  edit(sim, Fill{{{0, 4, 0}, {0, 33, 0}}, sim.world().materials().id("water")});
  run(sim, 4);
  EXPECT_NEAR(sim.flow_at({990, 1, 0}).x, 5 * earth * 30 / 1000, 0.0015);
}

TEST(Hydraulics, AWeirPassesTheHeadToThePowerOfOneAndAHalf) {
  for (const auto& [head, width] : {std::pair(1, 4), {3, 4}, {2, 8}}) {
    Stage stage({47, head + 6, 40});
    stage.box({0, 1, 0}, {39, head + 4, 39}, "water").box({43, 0, 0}, {46, 0, 39}, "drain");
    Engine sim(
        stage.box({40, 1, 0}, {42, head + 5, 39}, "bedrock").box({40, 5, 16}, {42, head + 5, 15 + width}, "air").scene);
    const auto inverse_root = [&](int tick) {
      sim.run_to(tick);
      return 1 / std::sqrt(cells_in(sim, {{}, {39, 99, 39}}) / (40 * 40) - 4);
    };
    const double early = inverse_root(200), late = inverse_root(600);
    expect_within(name_of("head_width", head, width), 2 * (late - early) * 40 * 40 / (width * 400.0 / 20), 1.7, 0.15);
  }
}

TEST(Hydraulics, ABrokenDamFollowsRitter) {
  for (const int depth : {4, 8}) {
    Engine sim(Stage({200, depth + 2, 4}).box({0, 1, 0}, {79, depth, 3}, "water").scene);
    sim.run_to(100);
    Depths found = depths(sim);
    int front = 0;
    for (const auto& [spot, here] : found) front = here >= depth / 16.0 ? spot.first + 1 : front;
    expect_within(name_of("at_the_dam", depth), (found[{79, 1}] + found[{80, 1}]) / 2 / depth, 4.0 / 9, 0.07);
    expect_within(name_of("front", depth), (front - 80) / 100.0 / std::sqrt(earth * depth), 1.25, 0.15);
  }
}

/// Where a quantity of the world changes its sign, as it runs.
template <class Measure>
std::vector<double> crossings(Engine& sim, std::size_t count, Measure measure) {
  std::vector<double> found;
  for (double before = measure(); found.size() < count && !sim.at_rest();) {
    run(sim, 4);
    const double now = measure();
    if (before * now < 0) found.push_back(static_cast<double>(sim.tick()) - 4 * now / (now - before));
    if (now != 0) before = now;
  }
  found.resize(count);
  return found;
}

TEST(Hydraulics, ABasinSloshesAtItsOwnPeriod) {
  for (const auto& [length, depth] : {std::pair(64, 4), {32, 8}}) {
    Stage stage({length, depth + 4, 2});
    Engine sim(stage.box({0, 1, 0}, {length - 1, depth, 1}, "water")
                   .box({0, 1, 0}, {length / 2 - 1, depth + 1, 1}, "water")
                   .scene);
    const auto ticks = crossings(sim, 3, [&, middle = length / 2.0] {
      double tilt = 0;
      for (const auto& [spot, here] : depths(sim)) tilt += here * (spot.first + 0.5 - middle);
      return tilt;
    });
    expect_within(name_of("length_depth", length, depth),
                  (ticks[2] - ticks[0]) / (2 * length / std::sqrt(earth * (depth + 0.5))), 1, 0.07);
  }
}

TEST(Hydraulics, AWaveTravelsAtTheRootOfGH) {
  for (const int depth : {3, 8}) {
    Engine sim(Stage({160, depth + 4, 2})
                   .box({0, 1, 0}, {159, depth, 1}, "water")
                   .box({0, 1, 0}, {5, depth + 1, 1}, "water")
                   .scene);
    const double speed = std::sqrt(earth * depth);
    const auto crest_at = [&](std::int64_t tick) {
      sim.run_to(tick);
      const Depths found = depths(sim);
      return std::ranges::max_element(found, {}, &Depths::value_type::second)->first.first;
    };
    const auto early = std::lround(30 / speed), late = std::lround(110 / speed);
    const int first = crest_at(early), last = crest_at(late);
    expect_within(name_of("depth", depth), (last - first) / static_cast<double>(late - early) / speed, 1, 0.12);
  }
}

TEST(Hydraulics, AUBendSwingsAtThePaceOfGravityAndSettles) {
  for (const double gravity : {9.81, 1.62}) {
    Engine sim(u_bend({.gravity = gravity}).scene);
    const auto ticks = crossings(sim, 3, [&] { return surface(sim, 0, 0) - surface(sim, 39, 0); });
    expect_within(name_of("gravity", static_cast<int>(gravity)),
                  (ticks[2] - ticks[0]) / (2 * std::numbers::pi * std::sqrt(48 / (2 * gravity / 400))), 1, 0.11);
    settle(sim, 5000);
    for (const int arm : {0, 39}) EXPECT_NEAR(surface(sim, arm, 0), 8 * full_level, 1);
  }
}

TEST(Hydraulics, AJetLandsWhereItsSpeedTakesIt) {
  for (const int head : {4, 16}) {
    Engine sim(holed_tank(head, 1, 60).scene);
    sim.run_to(60);
    double units = 0, moment = 0;
    for (int tick = 0; tick < 20; ++tick, sim.step()) {
      for (int x = 25; x < 60; ++x) {
        units += sim.world().at({x, 2, 11}).level;
        moment += sim.world().at({x, 2, 11}).level * (x + 0.5 - 25);
      }
    }
    expect_within(name_of("head", head), moment / units / (2 * std::sqrt((head - 0.5) * 9)), 0.8, 0.2);
    EXPECT_GT(sim.flow_at({25, 11, 11}).x, 0.6 * std::sqrt(2 * earth * (head - 1)));
  }
}

TEST(Hydraulics, AJetHoldsUpNoOtherLiquid) {
  Engine sim(holed_tank(8, 1, 40).box({25, 12, 11}, {25, 14, 11}, "oil", 40).scene);
  sim.run_to(100);
  EXPECT_EQ(cells_in(sim, {{25, 5, 0}, {39, 19, 23}}, "oil"), 0);
}

TEST(Hydraulics, OilGoesOverAWeirWithTheWaterUnderIt) {
  Stage stage({30, 24, 3});
  stage.box({0, 1, 0}, {19, 8, 2}, "bedrock").box({20, 0, 0}, {29, 0, 2}, "drain").box({0, 9, 0}, {0, 9, 2}, "spring");
  Engine sim(stage.box({8, 12, 0}, {15, 13, 2}, "oil", 200).scene);
  for (sim.run_to(200); sim.tick() < 900; sim.step()) ASSERT_LE(extent(sim, "oil").high.y, 14) << sim.tick();
  EXPECT_LT(cells_in(sim, sim.world().bounds(), "oil"), 10);  // Of 48.
  EXPECT_LT(cells_in(sim, {{20, 0, 0}, {29, 23, 2}}, "oil"), 1);
}

TEST(Hydraulics, WhatWellsUpOnAPillarLeavesItAsOverAWeir) {
  Engine sim(Stage({21, 14, 21}).box({}, {20, 0, 20}, "drain").box({10, 10, 10}, {10, 10, 10}, "spring").scene);
  sim.run_to(300);
  // The spring keeps one cell full on top, and a third of that head becomes speed.
  double fastest = 0;
  for (const CellPos pos : where(sim, "water")) fastest = std::max(fastest, sim.flow_at(pos).x);
  expect_within("speed", fastest / std::sqrt(2 * earth / 3), 1, 0.15);
}

TEST(Hydraulics, AFountainRisesMostOfTheWayToItsTower) {
  Stage stage({40, 28, 21});
  stage.box({0, 1, 0}, {39, 3, 20}, "bedrock")
      .box({21, 3, 0}, {39, 3, 20}, "drain")
      .box({29, 3, 9}, {31, 3, 11}, "bedrock");
  stage.box({20, 4, 0}, {20, 27, 20}, "bedrock").box({0, 1, 0}, {19, 19, 20}, "water");
  Engine sim(stage.box({20, 1, 10}, {30, 1, 10}, "water").box({30, 2, 10}, {30, 3, 10}, "water").scene);
  sim.run_to(200);
  int highest = 0;
  for (const CellPos pos : where(sim, "water")) highest = pos.x > 20 ? std::max(highest, pos.y) : highest;
  expect_within("height", (highest + 1 - 4) / 16.0, 0.4, 0.4);
  EXPECT_TRUE(balances(sim));
}

TEST(Hydraulics, AWaterfallStaysAFallWhereItMeetsItsPool) {
  Engine sim(Stage({16, 30, 12}).box({0, 20, 0}, {0, 20, 11}, "spring").box({6, 0, 0}, {15, 0, 11}, "drain").scene);
  for (int tick = 0; tick < 300; ++tick, sim.step()) ASSERT_LE(extent(sim, "water").high.y, 23) << tick;
  EXPECT_EQ(sim.flow_at({1, 14, 5}).y, -1);
  EXPECT_LT(cells_in(sim, {{3, 12, 0}, {15, 29, 11}}), 0.02 * 13 * 9 * 12) << "only spray";
}

TEST(Hydraulics, ASpillIsRound) {
  Stage stage({81, 8, 81});
  for (int z = -7; z <= 7; ++z) {
    const auto half = static_cast<int>(std::sqrt(56 - z * z));
    stage.box({40 - half, 1, 40 + z}, {40 + half, 6, 40 + z}, "water");
  }
  Engine sim(stage.scene);
  sim.run_to(50);
  Depths found = depths(sim);
  const auto reach = [&](int x, int z) {
    double moment = 0, mass = 0;
    for (int n = 0; n < 40; ++n) {
      const double radius = n * std::hypot(x, z), ring = radius * found[{40 + n * x, 40 + n * z}];
      moment += radius * ring;
      mass += ring;
    }
    return moment / mass;
  };
  expect_within("diagonal", reach(1, 1) / reach(1, 0), 1, 0.08);
}

TEST(Hydraulics, ADeepCollapseStaysSmooth) {
  Engine sim(Stage({64, 64, 64}).box({0, 1, 0}, {23, 30, 23}, "water").scene);
  sim.run_to(24);
  Depths found = depths(sim);
  for (int x = 1; x < 60; ++x) EXPECT_LT(std::abs(found[{x - 1, x}] - 2 * found[{x, x}] + found[{x + 1, x}]), 1.5) << x;
}

TEST(Hydraulics, AFloodIsTheSameWhenMirroredOrMovedAcrossChunks) {
  const auto flood = [](int sign, int shift) {
    Stage stage({1, 1, 1});
    const auto place = [&](int x, int y, int z) { return CellPos{sign * z + shift, y, x + shift}; };
    const auto box = [&](CellPos a, CellPos b, const char* name) {
      stage.add(Fill{Box::between(a, b), stage.scene.materials.id(name)});
    };
    stage.scene.edits.clear();
    stage.scene.bounds = Box::between(place(0, 0, 0), place(39, 7, 39));
    box(place(0, 0, 0), place(39, 0, 39), "bedrock");
    box(place(2, 1, 5), place(11, 6, 20), "water");
    box(place(18, 1, 9), place(21, 2, 14), "bedrock");
    Engine sim(stage.scene);
    sim.run_to(60);
    Depths found;
    for (const auto& [spot, depth] : depths(sim)) found[{spot.second - shift, sign * (spot.first - shift)}] = depth;
    return found;
  };
  Depths plain = flood(1, 0);
  for (Depths other : {flood(-1, 0), flood(1, 13)}) {
    double misplaced = 0;
    for (const auto& [spot, depth] : plain) misplaced += std::abs(depth - other[spot]);
    EXPECT_LT(misplaced / (10 * 6 * 16), 0.005);
  }
}

TEST(Hydraulics, ARiverRunsSteadilyNearItsCriticalDepth) {
  Stage stage({84, 15, 4});
  for (int step = 0; step < 10; ++step) stage.box({0, 1, 0}, {80 - 8 * step, step + 1, 3}, "bedrock");
  Engine sim(stage.box({81, 0, 0}, {83, 0, 3}, "drain").box({0, 11, 0}, {0, 11, 3}, "spring").scene);
  const auto flows_at = [&](int tick) {
    sim.run_to(tick);
    return std::pair<double, double>(turnover(sim, "water", "springs").added, turnover(sim, "water", "drains").removed);
  };
  const auto early = flows_at(1200), late = flows_at(1400);
  expect_within("taken", (late.second - early.second) / (late.first - early.first), 1, 0.02);
  const double per_width = (late.second - early.second) / full_level / 200 / 4;
  expect_within("depth", cells_in(sim, {{17, 0, 0}, {80, 14, 3}}) / (64 * 4) / std::cbrt(per_width * per_width / earth),
                1, 0.35);
}

TEST(Hydraulics, AFullSiphonLevelsTwoTanks) {
  Stage stage({21, 14, 3});
  stage.box({8, 2, 0}, {12, 13, 2}, "bedrock")
      .box({0, 1, 0}, {20, 1, 2}, "water")
      .box({10, 1, 0}, {10, 1, 2}, "bedrock");
  stage.box({0, 1, 0}, {7, 8, 2}, "water").box({13, 1, 0}, {20, 2, 2}, "water");
  Engine sim(stage.box({9, 2, 1}, {11, 11, 1}, "water").box({10, 2, 1}, {10, 10, 1}, "bedrock").scene);
  settle(sim, 2000);
  for (const int tank : {0, 20}) EXPECT_NEAR(surface(sim, tank, 0), 6 * full_level, 1);
  EXPECT_EQ(sim.world().at({10, 11, 1}).level, full_level);
}

/// How deep a tank ends, whose floor is at y = 12. A tube leads over a crest at y = 20, and ends in the air at y = 7.
double left_by_siphon(int filled_to, const char* in_tube) {
  Stage stage({14, 32, 9});
  stage.box({}, {13, 31, 8}, "bedrock").box({1, 1, 0}, {13, 6, 8}, "air").box({}, {13, 0, 8}, "drain");
  stage.box({1, 12, 0}, {5, 31, 8}, "air").box({1, 12, 0}, {5, filled_to, 8}, "water");
  stage.box({6, 12, 4}, {7, 12, 4}, in_tube).box({7, 12, 4}, {7, 20, 4}, in_tube);
  Engine sim(stage.box({7, 20, 4}, {10, 20, 4}, in_tube).box({10, 7, 4}, {10, 20, 4}, in_tube).scene);
  settle(sim, 8000);
  return cells_in(sim, {{1, 12, 0}, {5, 31, 8}}) / (5 * 9);
}

TEST(Hydraulics, ASiphonRunsIntoAirAndPrimesItselfFromATankThatIsOverItsCrest) {
  EXPECT_LT(left_by_siphon(17, "water"), 1);
  EXPECT_LT(left_by_siphon(24, "air"), 1);
  EXPECT_GT(left_by_siphon(17, "air"), 5.5);
}

TEST(Hydraulics, AnUpturnedBottleEmptiesInAirAndStaysFullInWater) {
  for (const std::string_view pool : {"air", "water"}) {
    Stage stage = Stage({9, 16, 9}).box({0, 1, 0}, {8, 6, 8}, pool);
    Engine sim(stage.box({3, 5, 3}, {5, 14, 5}, "bedrock").box({4, 5, 4}, {4, 13, 4}, "water").scene);
    settle(sim);
    EXPECT_EQ(cells_in(sim, {{4, 5, 4}, {4, 13, 4}}), pool == "water" ? 9 : 0);
  }
}

}  // namespace
}  // namespace cairn::sim
