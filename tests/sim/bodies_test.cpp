// Bodies out of liquid, with the built-in materials.
#include "tests/sim/stage.hpp"

namespace cairn::sim {
namespace {

using enum Event::Kind;

/// Of 7 x 7 x 40, left standing on its western edge alone.
Stage undercut_tower() {
  return Stage({72, 48, 32}).box({10, 1, 12}, {16, 40, 18}, "stone").box({11, 1, 12}, {16, 4, 18}, "air", 1);
}

TEST(Bodies, FallAtTheWorldsGravityAndAreInNoCell) {
  for (const double gravity : {9.81, 1.62}) {
    Engine sim(Stage({8, 64, 8}, {.gravity = gravity}).cell({3, 60, 3}, "steel").scene);
    run(sim, 40);
    EXPECT_NEAR(bodies_of(sim).at(0).position.y, 60.5 - 2 * gravity, 0.2);
    EXPECT_EQ(count(sim, "steel"), 0);
    EXPECT_TRUE(balances(sim));
  }
}

TEST(Bodies, AThrowFollowsAParabolaAndMayPassOverTheWorld) {
  Stage stage({128, 16, 8});
  Engine sim(stage.scene);
  EXPECT_EQ(edit(sim, stage.launch({2, 1, 3}, {3, 2, 4}, "steel", {20, 20, 0})).spawned, std::vector<ObjectId>{1});
  run(sim, 39);
  EXPECT_NEAR(bodies_of(sim).at(0).position.x, 43, 0.01);
  EXPECT_NEAR(bodies_of(sim).at(0).position.y, 2 + 40 - 19.62, 0.2);
  const std::vector<Event> landings = of_kind(settle(sim), landed);
  ASSERT_EQ(landings.size(), 1U);
  EXPECT_NEAR(landings[0].drop, 20, 1);
  EXPECT_NEAR(landings[0].speed, 20, 1);
  EXPECT_EQ(count(sim, "steel"), 8);
}

TEST(Bodies, SlideAsFarAsFrictionLets) {
  Stage stage({64, 8, 16});
  Engine sim(stage.box({4, 1, 4}, {9, 1, 9}, "steel").add(Loosen{{{4, 0, 4}, {9, 1, 9}}, {15, 0, 0}}, 1).scene);
  settle(sim);
  EXPECT_EQ(extent(sim, "steel"), (Box{{23, 1, 4}, {28, 1, 9}})) << "v² / 2μg is 19.1";
  EXPECT_EQ(count(sim, "bedrock"), 64 * 16);
}

TEST(Bodies, BounceALittle) {
  Engine sim(Stage({8, 32, 8}).box({2, 21, 2}, {5, 22, 5}, "steel").scene);
  while (of_kind(sim.step().events, hit).empty()) ASSERT_LT(sim.tick(), 60U);
  run(sim, 1);
  EXPECT_NEAR(bodies_of(sim).at(0).velocity.y, 0.2 * 19.8, 1);
}

TEST(Bodies, ShareTheirMomentumWhenTheyMeet) {
  Stage stage({64, 64, 16}, {.gravity = 0.1});
  Engine sim(stage.add(stage.launch({4, 30, 6}, {5, 31, 7}, "steel", {12, 0, 0}), 1)
                 .add(stage.launch({12, 30, 6}, {15, 31, 7}, "steel"), 1)
                 .scene);
  run(sim, 30);
  const std::vector<BodyReport> bodies = bodies_of(sim);
  EXPECT_NEAR(bodies.at(0).velocity.x + 2 * bodies.at(1).velocity.x, 12, 1e-6);
  EXPECT_NEAR(bodies.at(1).velocity.x - bodies.at(0).velocity.x, 0.2 * 12, 0.5);
}

TEST(Bodies, APushGivesItsImpulseAndTurnsItIfOffCentre) {
  Stage stage({32, 64, 32}, {.gravity = 0.1});
  Engine sim(stage.add(stage.launch({14, 30, 14}, {17, 31, 15}, "wood")).scene);
  const double weight = bodies_of(sim).at(0).shape->weight;
  edit(sim, Push{1, {0, 0, 2 * weight}, Vector3{1000, 31, 15}});
  EXPECT_NEAR(bodies_of(sim).at(0).velocity.z, 2, 1e-9);
  EXPECT_NEAR(bodies_of(sim).at(0).spin.y, -2 * 2 / (20.0 / 12), 1e-3);
  edit(sim, Push{1, {1e11, 0, 0}});
  EXPECT_LE(bodies_of(sim).at(0).velocity.length(), BodyReport::top_speed + 1e-9);
  EXPECT_THROW(edit(sim, Push{1, {NAN, 0, 0}}), std::invalid_argument);
}

TEST(Bodies, ABeamThatLandsOnALedgeByItsEndTumblesOff) {
  Engine sim(Stage({48, 32, 9}).box({0, 1, 0}, {9, 20, 8}, "bedrock").box({8, 24, 4}, {17, 24, 4}, "steel").scene);
  settle(sim);
  EXPECT_EQ(count(sim, "steel"), 10);
  EXPECT_LT(extent(sim, "steel").high.y, 12);
}

TEST(Bodies, ATowerGoesThroughAWallAndLandsInLumpsAndRubble) {
  Engine sim(undercut_tower().box({34, 1, 4}, {34, 10, 27}, "glass").scene);
  std::size_t most_lumps = 0;
  while (!sim.at_rest()) {
    ASSERT_LT(sim.step().events.size() + sim.tick(), 2000U);
    most_lumps = std::max<std::size_t>(most_lumps, std::ranges::count_if(bodies_of(sim), [](const BodyReport& body) {
                                         return body.shape->blocks.size() >= 50;
                                       }));
  }
  EXPECT_GE(most_lumps, 4U);
  Box{{34, 6, 13}, {34, 10, 17}}.for_each_cell([&](CellPos pos) { EXPECT_NE(name_at(sim, pos), "glass") << pos; });
  EXPECT_EQ(count(sim, "stone") + count(sim, "glass") + count(sim, "rubble"), 1792 + 240);
  EXPECT_GT(count(sim, "stone"), 1400);
  EXPECT_GT(turnover(sim, "stone", "breaking").removed, 30U);
}

TEST(Bodies, ATowerFlattensAPoleInItsWay) {
  Engine sim(undercut_tower().box({24, 1, 15}, {24, 36, 15}, "glass").scene);
  settle(sim);
  EXPECT_LT(extent(sim, "stone").joined(extent(sim, "glass")).high.y, 16);
}

TEST(Bodies, ABlowFromTheSideIsFeltAtTheFootOfAMast) {
  const auto height_after = [](double speed) {
    Stage stage({64, 40, 9});
    Engine sim(stage.box({20, 1, 4}, {20, 30, 4}, "stone")
                   .add(stage.launch({16, 27, 3}, {18, 29, 5}, "steel", {speed, 0, 0}), 1)
                   .scene);
    settle(sim);
    return extent(sim, "stone").high.y;
  };
  EXPECT_EQ(height_after(0), 30);
  EXPECT_LT(height_after(8), 20);
}

TEST(Bodies, WhatBreaksIsTheWeakerOfTheTwo) {
  const auto broken_by = [](std::string_view thrown, std::string_view wall) {
    Stage stage({48, 16, 15});
    Engine sim(stage.box({24, 1, 0}, {24, 12, 14}, wall)
                   .add(stage.launch({14, 6, 6}, {16, 8, 8}, thrown, {35, 0, 0}), 1)
                   .scene);
    run(sim, 12);
    return std::pair(turnover(sim, thrown, "breaking").removed > 0, turnover(sim, wall, "breaking").removed > 0);
  };
  EXPECT_EQ(broken_by("steel", "brick"), std::pair(false, true));
  EXPECT_EQ(broken_by("glass", "steel"), std::pair(true, false));
  EXPECT_EQ(broken_by("wood", "stone"), std::pair(true, true)) << "they are about as tough";
}

TEST(Bodies, HarmNothingInAProtectedRegion) {
  Stage stage({48, 16, 15});
  stage.scene.players.protected_regions = {{{24, 0, 0}, {47, 15, 14}}};
  Engine sim(stage.box({24, 1, 0}, {24, 12, 14}, "glass")
                 .add(stage.launch({14, 6, 6}, {16, 8, 8}, "steel", {50, 0, 0}), 1)
                 .scene);
  settle(sim);
  EXPECT_EQ(count(sim, "glass"), 12 * 15);
  EXPECT_LT(extent(sim, "steel").high.x, 24);
}

TEST(Bodies, BouldersFromAHeightBreakAGlassRoof) {
  Engine sim(Stage({16, 72, 16})
                 .box({3, 1, 3}, {12, 6, 12}, "glass")
                 .box({4, 1, 4}, {11, 5, 11}, "air")
                 .box({7, 66, 7}, {8, 67, 8}, "boulder", 1)
                 .scene);
  settle(sim);
  EXPECT_LT(count(sim, "glass"), 280);
  EXPECT_EQ(count(sim, "boulder"), 8);
}

TEST(Bodies, DebrisKeepsTheColourOfWhatItWas) {
  Stage stage({16, 48, 8});
  stage.scene.palette = {0x123456};
  Engine sim(stage.cell({2, 40, 4}, "brick")
                 .add(Fill{{{12, 40, 4}, {12, 40, 4}}, stage.scene.materials.id("brick"), 1})
                 .scene);
  settle(sim);
  std::vector<std::uint32_t> colours;
  for (const CellPos pos : where(sim, "rubble"))
    colours.push_back(sim.scene().palette.at(sim.world().at(pos).variant - 1));
  EXPECT_EQ(colours, (std::vector<std::uint32_t>{0xa8553c, 0x123456}));
  EXPECT_EQ(restored(sim)->scene().palette, sim.scene().palette);
}

TEST(Bodies, ABlastThrowsFragmentsAndPushesBodies) {
  Stage stage({48, 32, 48});
  Engine sim(stage.box({0, 1, 0}, {47, 4, 47}, "dirt").add(stage.launch({27, 5, 23}, {28, 6, 24}, "steel")).scene);
  edit(sim, Explode{{24, 5, 24}, 6, 30});
  const std::vector<BodyReport> bodies = bodies_of(sim);
  EXPECT_GT(bodies.at(0).velocity.x, 1);
  EXPECT_GT(std::ranges::count_if(bodies, [](const BodyReport& body) { return body.velocity.y > 5; }), 10);
  settle(sim);
  EXPECT_EQ(count(sim, "dirt") + count(sim, "rubble"), 4 * 48 * 48);
}

TEST(Bodies, ACrateCarriesItsSand) {
  Stage stage({48, 32, 12});
  stage.box({2, 1, 3}, {7, 6, 8}, "steel")
      .box({3, 2, 4}, {6, 5, 7}, "sand")
      .add(Loosen{{{2, 1, 3}, {7, 6, 8}}, {8, 8, 0}}, 1);
  Engine sim(stage.scene);
  settle(sim);
  EXPECT_GT(extent(sim, "steel").low.x, 14);
  EXPECT_EQ(extent(sim, "sand"), extent(sim, "steel").grown(-1));
}

TEST(Bodies, PloughThroughALittlePowderAndStopInADune) {
  const auto reach_past = [](int depth, int height) {
    Stage stage({64, 16, 6});
    stage.box({16, 1, 0}, {15 + depth, height, 5}, "sand")
        .add(stage.launch({4, 1, 1}, {9, 2, 4}, "steel", {20, 0, 0}), 20);
    Engine sim(stage.scene);
    settle(sim);
    return extent(sim, "steel").high.x;
  };
  EXPECT_GT(reach_past(1, 1), 30);
  EXPECT_LT(reach_past(40, 5), 28);
}

TEST(Bodies, LeaveThroughAVoidByTheLedger) {
  Stage stage({16, 16, 16});
  Engine sim(stage.edges(Edge::Kind::open).add(stage.launch({8, 4, 8}, {9, 5, 9}, "stone", {12, 3, 0}), 1).scene);
  settle(sim);
  EXPECT_EQ(turnover(sim, "stone", "edges").removed, 8U);
  EXPECT_TRUE(balances(sim) && sim.objects().empty());
}

TEST(Bodies, CanBeDugAndLitInFlight) {
  Stage stage({16, 64, 8});
  Engine sim(stage.add(stage.launch({2, 20, 3}, {12, 20, 3}, "wood")).scene);
  edit(sim, Fill{{{7, 15, 3}, {7, 25, 3}}, air});
  EXPECT_EQ(bodies_of(sim).size(), 2U);
  EXPECT_EQ(turnover(sim, "wood", "edits").removed, 1U);
  edit(sim, Ignite{{{0, 15, 0}, {15, 25, 7}}});
  settle(sim);
  EXPECT_EQ(turnover(sim, "wood", "fire").removed, 10U);
  EXPECT_TRUE(balances(sim));
}

TEST(Bodies, BeyondTheirLimitTheSmallestBecomeDebris) {
  Stage stage({100, 24, 100});
  Box{{0, 0, 0}, {45, 0, 45}}.for_each_cell([&](CellPos pos) { stage.cell({2 * pos.x, 10, 2 * pos.z}, "steel"); });
  Engine sim(stage.box({95, 20, 95}, {96, 20, 96}, "steel").scene);
  sim.step();
  const std::vector<BodyReport> bodies = bodies_of(sim);
  EXPECT_EQ(bodies.size(), 2048U);
  EXPECT_EQ(bodies.back().shape->blocks.size(), 4U);
  EXPECT_EQ(count(sim, "rubble"), 46 * 46 + 1 - 2048);
  EXPECT_TRUE(balances(sim));
}

TEST(Bodies, FallWhereNoOneIsWatchingButWaitWithTheLiquid) {
  Stage stage({128, 32, 8});
  Engine sim(stage.box({109, 1, 0}, {109, 8, 7}, "bedrock")
                 .box({110, 1, 0}, {127, 6, 7}, "water")
                 .cell({100, 20, 4}, "steel")
                 .cell({120, 20, 4}, "steel")
                 .scene);
  edit(sim, SetFocus{std::vector<Box>{{{}, {8, 8, 8}}}});
  settle(sim);
  EXPECT_EQ(name_at(sim, {100, 1, 4}), "steel");
  EXPECT_GT(bodies_of(sim).at(0).position.y, 5);
  edit(sim, SetFocus{});
  settle(sim);
  EXPECT_TRUE(bodies_of(sim).empty());
}

TEST(Bodies, WhatIsWiderThanAShapeFallsInParts) {
  Engine sim(Stage({300, 8, 4}).box({0, 3, 1}, {299, 3, 2}, "steel").scene);
  sim.step();
  EXPECT_EQ(bodies_of(sim).size(), 2U);
  settle(sim);
  EXPECT_EQ(extent(sim, "steel"), (Box{{0, 1, 1}, {299, 1, 2}}));
}

TEST(LargeBody, AnyNumberLeaveInTheTickOfTheirCut) {
  constexpr int sheets = 24, width = 200;
  Stage stage({width + 8, 4 * sheets + 8, width + 8});
  for (int y = 4; y <= 4 * sheets; y += 4) stage.box({1, y, 1}, {width, y, width}, "steel");
  const Box wall{{0, 1, 1}, {0, 4 * sheets, width}};
  stage.box(wall.low, wall.high, "bedrock");
  Engine sim(stage.scene);
  EXPECT_EQ(of_kind(sim.step(std::vector<Edit>{Fill{wall, air}}).events, came_loose).size(), std::size_t{sheets});
}

TEST(LargeBody, LeavesInTheTickOfTheCutAndSetsOverSeveral) {
  // The table's top would not stand on the legs of any slab alone.
  Stage stage({72, 24, 72});
  stage.box({4, 4, 4}, {67, 17, 67}, "steel")
      .box({4, 1, 4}, {11, 3, 11}, "stone")
      .box({60, 1, 60}, {67, 3, 67}, "stone");
  stage.box({4, 1, 60}, {11, 3, 67}, "stone").box({60, 1, 4}, {67, 3, 11}, "stone");
  for (const int x : {4, 64}) stage.box({x, 1, 20}, {x + 3, 2, 50}, "bedrock");
  Engine sim(stage.scene, {.threads = 2});
  std::vector<Edit> cuts;
  for (const int z : {4, 60}) cuts.emplace_back(Fill{{{4, 1, z}, {67, 3, z + 7}}, air});
  EXPECT_EQ(of_kind(sim.step(cuts).events, came_loose).size(), 1U);
  while (!bodies_of(sim).empty()) ASSERT_LT(sim.step().events.size() + sim.tick(), 100U);
  EXPECT_EQ(sim.world().at({67, 3, 67}).state, BlockState::setting);
  const std::unique_ptr<Engine> twin = restored(sim);
  EXPECT_TRUE(of_kind(settle(sim), came_loose).empty());
  settle(*twin);
  EXPECT_EQ(twin->hash(), sim.hash());
  EXPECT_EQ(extent(sim, "steel"), (Box{{4, 3, 4}, {67, 16, 67}}));
  EXPECT_EQ(count(sim, "steel"), 64 * 64 * 14);
  EXPECT_EQ(figures(sim, {67, 3, 30}).generation, 0);
}

}  // namespace
}  // namespace cairn::sim
