#include "tests/sim/stage.hpp"

namespace cairn::sim {
namespace {

using enum Edge::Kind;

/// A wall across the middle, so that only an edge leads from west to east. The sizes are odd, and not whole chunks.
Stage divided(Edge::Kind kind) { return Stage({45, 16, 7}).box({22, 1, 0}, {22, 15, 6}, "bedrock").edges(kind); }

TEST(Void, SwallowsLiquidAndPowderAndTheLedgerCountsThem) {
  Engine sim(Stage({5, 12, 5}).edges(open).box({0, 1, 0}, {4, 4, 4}, "water").box({0, 5, 0}, {4, 9, 4}, "sand").scene);
  settle(sim);
  EXPECT_LT(volume(sim, "water"), full_level);
  EXPECT_LE(count(sim, "sand"), 25 + 9 + 1 + 4);
  EXPECT_EQ(turnover(sim, "sand", "edges").removed, 125U - count(sim, "sand"));
  EXPECT_TRUE(balances(sim));
}

TEST(Wrap, LevelsWaterThroughTheSeamAndKeepsItsVolume) {
  Engine sim(divided(wrap).box({0, 1, 0}, {21, 8, 6}, "water").scene);
  settle(sim, 4000);
  EXPECT_EQ(volume(sim, "water"), 22 * 8 * 7 * full_level);
  EXPECT_EQ(extent(sim, "water"), (Box{{0, 1, 0}, {44, 4, 6}}));
  EXPECT_EQ(turnover(sim, "water", "edges"), Turnover{});
}

TEST(Wrap, CarriesPowderFireHeatSpringsAndReactionsButAWallOrMirrorDoesNot) {
  for (const Edge::Kind kind : {wrap, wall, reflect}) {
    const auto after = [&](Stage stage) {
      auto sim = std::make_unique<Engine>(std::move(stage.scene));
      run(*sim, 200);
      return sim;
    };
    const bool crosses = kind == wrap;
    EXPECT_EQ(extent(*after(divided(kind).box({0, 1, 3}, {0, 15, 3}, "sand")), "sand").high.x == 44, crosses);
    EXPECT_EQ(count(*after(divided(kind)
                               .box({0, 1, 0}, {0, 1, 6}, "wood")
                               .box({44, 1, 0}, {44, 1, 6}, "wood")
                               .add(Ignite{{{0, 1, 0}, {0, 1, 6}}})),
                    "wood") < 7,
              crosses);
    EXPECT_EQ(degrees(*after(divided(kind).cell({44, 5, 3}, "furnace")), {0, 5, 3}) > 100, crosses);
    EXPECT_EQ(name_at(*after(divided(kind).box({44, 1, 0}, {44, 15, 6}, "bedrock").cell({44, 1, 3}, "spring")),
                      {0, 1, 3}) == "water",
              crosses);
    EXPECT_EQ(count(*after(divided(kind).box({0, 1, 0}, {21, 1, 6}, "water").box({23, 1, 0}, {44, 1, 6}, "lava")),
                    "stone") > 0,
              crosses);
  }
}

// The assertions are the test: a boulder is woken from further off along both axes, though only one wraps.
TEST(Wrap, OnOneAxisKeepsBouldersWithinTheirReach) {
  Stage stage({8, 8, 260});
  const Edge wrap{Edge::Kind::wrap};
  Engine sim(stage.edges({wrap, {}, wrap, {}}).cell({3, 1, 159}, "boulder").cell({3, 5, 3}, "sand", 9).scene);
  settle(sim);
  EXPECT_EQ(where(sim, "boulder"), (std::vector<CellPos>{{3, 1, 159}}));
}

TEST(Wrap, GivesAStructureNoHold) {
  Engine sim(divided(wrap).cell({0, 5, 3}, "bedrock").cell({44, 5, 3}, "steel").scene);
  settle(sim);
  EXPECT_EQ(name_at(sim, {44, 1, 3}), "steel");
}

TEST(Reflect, FoldsPlacesBackAsAMirrorDoes) {
  const Borders borders({{-3, 0, 0}, {4, 9, 9}}, {Edge{reflect}, Edge{wrap}, Edge{reflect}, Edge{wrap}});
  EXPECT_EQ(borders.fold({-4, 2, -1}), (CellPos{-3, 2, 9}));
  EXPECT_EQ(borders.fold({6, 2, 11}), (CellPos{3, 2, 1}));
  EXPECT_THROW(Borders({{}, {9, 9, 9}}, {Edge{wrap}}), std::invalid_argument);
}

TEST(Ocean, FillsTheWorldToItsLevelEvenThroughATunnelAndTakesAnyExcess) {
  Stage stage = divided(wall).box({0, 2, 0}, {22, 15, 6}, "bedrock").box({22, 1, 0}, {22, 1, 6}, "air");
  Engine sim(stage.edges({Edge{}, Edge{}, stage.supply("water", 6), Edge{}}).scene);
  settle(sim, 6000);
  const int level = (23 + 22 * 6) * 7 * full_level;
  EXPECT_EQ(volume(sim, "water"), level);
  edit(sim, Fill{{{30, 7, 0}, {40, 12, 6}}, sim.world().materials().id("water")});
  settle(sim, 6000);
  EXPECT_EQ(volume(sim, "water"), level);
  EXPECT_TRUE(balances(sim));
}

TEST(Ocean, OfLavaWarmsAndReactsWithWhatTouchesIt) {
  Stage stage = Stage({8, 4, 1}).box({0, 1, 0}, {7, 1, 0}, "water").box({0, 2, 0}, {7, 3, 0}, "steel");
  Engine sim(stage.edges({stage.supply("lava"), Edge{}, Edge{}, Edge{}}).scene);
  run(sim, 100);
  EXPECT_GT(turnover(sim, "steam", "reactions").added, 0U);
  EXPECT_GT(degrees(sim, {7, 3, 0}), 100);
}

TEST(Drain, EmptiesABasinDownToAFilm) {
  Engine sim(Stage({8, 8, 8}).cell({4, 0, 4}, "drain").box({0, 1, 0}, {7, 3, 7}, "water").scene);
  settle(sim, 6000);
  EXPECT_LT(volume(sim, "water"), 64 * 12);
  EXPECT_EQ(turnover(sim, "water", "drains").removed, 192U * full_level - volume(sim, "water"));
}

TEST(HeavyGas, PoolsInAPitWhileALightOneSpreadsUnderTheCeiling) {
  Engine sim(Stage({12, 12, 12}).box({4, 5, 4}, {7, 8, 7}, "chokedamp").box({0, 1, 0}, {3, 4, 3}, "methane").scene);
  settle(sim);
  EXPECT_EQ(extent(sim, "chokedamp"), (Box{{0, 1, 0}, {11, 1, 11}}));
  EXPECT_GE(extent(sim, "methane").low.y, 10);
  EXPECT_GT(count(sim, "methane"), 80);
  EXPECT_EQ(volume(sim, "chokedamp") + volume(sim, "methane"), 128 * full_level);
}

TEST(Boulder, RollsDownAStairOnWhichSandLies) {
  Stage stair({48, 16, 1});
  for (int step = 1; step <= 12; ++step) stair.box({0, step, 0}, {3 * (13 - step), step, 0}, "bedrock");
  Engine sandy(Stage(stair).cell({4, 15, 0}, "sand").scene), rocky(stair.cell({4, 15, 0}, "boulder").scene);
  settle(sandy);
  settle(rocky);
  EXPECT_EQ(where(sandy, "sand"), (std::vector<CellPos>{{4, 12, 0}}));
  EXPECT_EQ(where(rocky, "boulder"), (std::vector<CellPos>{{37, 1, 0}}));
}

TEST(UBend, LiftsWhatFloatsOnItsFarArm) {
  for (const char* lighter : {"oil", "chokedamp"}) {
    Engine sim(Stage({40, 24, 1})
                   .box({1, 2, 0}, {38, 23, 0}, "bedrock")
                   .box({0, 1, 0}, {39, 1, 0}, "water")
                   .box({0, 2, 0}, {0, 21, 0}, "water")
                   .box({39, 2, 0}, {39, 3, 0}, lighter)
                   .scene);
    settle(sim);
    EXPECT_EQ(extent(sim, lighter), (Box{{39, 12, 0}, {39, 13, 0}}));
    EXPECT_TRUE(balances(sim));
  }
}

TEST(Flow, RunsAlongAWindingRiverAndIsZeroInAStillLake) {
  Engine sim(Stage({60, 6, 9})
                 .box({0, 1, 3}, {56, 5, 5}, "bedrock")
                 .box({0, 1, 0}, {59, 2, 2}, "water")
                 .box({0, 1, 6}, {59, 2, 8}, "water")
                 .box({0, 3, 0}, {0, 3, 2}, "spring")
                 .box({0, 2, 6}, {0, 2, 8}, "drain")
                 .scene);
  run(sim, 400);
  EXPECT_GT(sim.flow_at({30, 1, 1}).x, 0.01);
  EXPECT_LT(sim.flow_at({30, 1, 7}).x, -0.01);
  EXPECT_GT(sim.flow_at({58, 1, 4}).z, 0.01);
  edit(sim, Fill{{{0, 1, 0}, {0, 5, 8}}, sim.world().materials().id("bedrock")});
  settle(sim);
  sim.world().bounds().for_each_cell([&](CellPos pos) { ASSERT_EQ(sim.flow_at(pos), Velocity{}) << pos; });
}

TEST(Settling, HappensBeforeTickZeroAndLeavesLaterEditsTheirTicks) {
  Scene scene = Stage({8, 20, 8}).box({0, 10, 0}, {7, 11, 7}, "water").cell({0, 3, 0}, "bedrock", 2).scene;
  scene.settle = 1000;
  Engine sim(scene);
  EXPECT_EQ(sim.tick(), 0U);
  EXPECT_LT(sim.settled_ticks(), 100U);
  EXPECT_EQ(extent(sim, "water").high.y, 2);
  run(sim, 1);
  EXPECT_EQ(name_at(sim, {0, 3, 0}), "air");
  run(sim, 1);
  EXPECT_EQ(name_at(sim, {0, 3, 0}), "bedrock");
  scene.settle = 3;
  EXPECT_EQ(extent(Engine(scene), "water").high.y, 8);
}

}  // namespace
}  // namespace cairn::sim
