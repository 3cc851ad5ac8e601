#include "tests/sim/stage.hpp"

namespace cairn::sim {
namespace {

TEST(Heat, GoesFurtherAlongABetterConductorAndSleepsBesideItsSource) {
  Engine sim(Stage({64, 8, 8})
                 .box({20, 1, 3}, {31, 1, 3}, "brick")
                 .cell({32, 1, 3}, "furnace")
                 .box({33, 1, 3}, {44, 1, 3}, "steel")
                 .scene);
  settle(sim);
  EXPECT_EQ(degrees(sim, {32, 1, 3}), 3000);
  EXPECT_GT(degrees(sim, {29, 1, 3}), 30);
  EXPECT_GT(degrees(sim, {35, 1, 3}), 2 * degrees(sim, {29, 1, 3}));
  EXPECT_EQ(degrees(sim, {60, 1, 3}), 20);
}

TEST(Heat, SpreadsAlikeInAllDirectionsAcrossChunkBordersAndEbbsAwayWhole) {
  const CellPos middle{32, 31, 31};
  Engine cold(Stage({64, 64, 64}).scene);
  Engine sim(Stage({64, 64, 64}).cell(middle, "furnace").scene);
  run(sim, 60);
  EXPECT_GT(degrees(sim, middle + up + up), 22);
  for (const CellPos face : faces) EXPECT_EQ(degrees(sim, middle + face + face), degrees(sim, middle + up + up));
  edit(sim, Fill{{middle, middle}});
  settle(sim);
  EXPECT_EQ(sim.hash(), cold.hash());
}

TEST(Heat, TravelsWithWhatFallsAndBlendsWhereLiquidsJoin) {
  const auto tea = with_changed("oil", [](MaterialSpec& spec) {
    spec.temperature = 90;
    spec.conductivity = spec.cooling = 0;
  });
  Engine sim(Stage({2, 40, 1}, {}, tea).cell({0, 1, 0}, "oil").scene);
  settle(sim, 3000);
  EXPECT_EQ(degrees(sim, {1, 1, 0}), 20);
  edit(sim, Fill{{{0, 38, 0}, {0, 38, 0}}, sim.world().materials().id("oil")});
  run(sim, 60);
  // Equal amounts at 20 and at 90 degrees, less what ebbed on the way.
  EXPECT_NEAR((degrees(sim, {0, 1, 0}) + degrees(sim, {1, 1, 0})) / 2, 50, 5);
  EXPECT_GT(degrees(sim, {1, 1, 0}), 30);
}

TEST(Lava, ATraceOfItInWaterMakesNoHeapOfStone) {
  Engine sim(Stage({16, 4, 16}).cell({6, 1, 6}, "lava").cell({11, 1, 11}, "water").scene);
  settle(sim);
  EXPECT_EQ(count(sim, "lava"), 0);
  EXPECT_LE(count(sim, "stone"), 3);
}

TEST(Lava, LightsWoodThatItTouchesOnAnyFaceAndAcrossChunkBorders) {
  for (const CellPos face : faces) {
    for (const CellPos pos : {CellPos{31, 31, 31}, CellPos{32, 32, 32}}) {
      Engine sim(Stage({40, 40, 40})
                     .box({29, 29, 29}, {34, 34, 34}, "bedrock")
                     .cell(pos, "wood")
                     .cell(pos + face, "lava")
                     .scene);
      run(sim, 40);
      EXPECT_NE(sim.world().at(pos).burn, 0) << face;
    }
  }
}

TEST(Water, FreezesFromTheTopDown) {
  Engine sim(Stage({5, 16, 5}, {.ambient = -10})
                 .box({0, 1, 0}, {4, 12, 4}, "bedrock")
                 .box({1, 1, 1}, {3, 12, 3}, "water")
                 .scene);
  run(sim, 60);
  EXPECT_EQ(extent(sim, "ice").high.y, 12);
  EXPECT_GT(extent(sim, "ice").low.y, 1);
}

TEST(Water, AFilmOfItDoesNotPutOutAFire) {
  Engine sim(Stage({12, 4, 12})
                 .cell({6, 1, 6}, "wood")
                 .cell({4, 1, 6}, "water")
                 .add(Ignite{{{6, 1, 6}, {6, 1, 6}}}, 300)
                 .scene);
  run(sim, 299);
  ASSERT_EQ(name_at(sim, {5, 1, 6}), "water");
  settle(sim);
  EXPECT_EQ(count(sim, "wood"), 0);
}

TEST(Lava, StaysLiquidForAWhileAndThenSetsAsStone) {
  Engine sim(Stage({6, 8, 6}).box({0, 1, 0}, {5, 2, 5}, "lava").scene);
  run(sim, 300);
  EXPECT_EQ(volume(sim, "lava"), 72 * full_level);
  settle(sim, 8000);
  EXPECT_EQ(count(sim, "stone"), 72);
  EXPECT_EQ(degrees(sim, {2, 1, 2}), 20);
}

TEST(Lava, AThinSheetSetsAsAboutItsOwnVolume) {
  Engine sim(Stage({24, 8, 24}).box({6, 1, 6}, {17, 1, 17}, "lava").scene);
  settle(sim, 8000);
  EXPECT_EQ(count(sim, "lava"), 0);
  EXPECT_NEAR(count(sim, "stone"), 144, 30);
}

TEST(Lava, LightsWhatCanBurn) {
  for (const char* fuel : {"wood", "oil", "methane"}) {
    Engine sim(Stage({4, 3, 4}).box({0, 1, 0}, {3, 1, 3}, "lava").box({0, 2, 0}, {3, 2, 3}, fuel).scene);
    run(sim, 400);
    EXPECT_GT(turnover(sim, fuel, "fire").removed, 0U) << fuel;
  }
}

TEST(Stone, MeltsInAFurnace) {
  Engine sim(Stage({3, 4, 3}).box({0, 1, 0}, {2, 3, 2}, "furnace").cell({1, 2, 1}, "stone").scene);
  settle(sim);
  EXPECT_EQ(name_at(sim, {1, 2, 1}), "lava");
}

TEST(Water, BoilsAwayAndRainsBackToTheSameVolume) {
  Engine sim(Stage({4, 24, 4})
                 .box({0, 0, 0}, {3, 0, 3}, "furnace")
                 .box({0, 1, 0}, {3, 2, 3}, "water")
                 .box({0, 0, 0}, {3, 0, 3}, "bedrock", 200)
                 .scene);
  run(sim, 150);
  EXPECT_GT(volume(sim, "steam"), 4 * full_level);
  EXPECT_EQ(volume(sim, "steam") + volume(sim, "water"), 32 * full_level);
  settle(sim, 8000);
  EXPECT_EQ(volume(sim, "water"), 32 * full_level);
}

TEST(Water, APondWithAPartFullSurfaceFreezesOverWithoutGainingAUnit) {
  Engine sim(
      Stage({8, 8, 8}, {.ambient = -10}, with_changed("water", [](MaterialSpec& spec) { spec.temperature = 30; }))
          .box({0, 1, 0}, {7, 2, 7}, "water")
          .box({0, 3, 0}, {4, 3, 7}, "water")
          .scene);
  settle(sim, 8000);
  EXPECT_GT(count(sim, "ice"), 145);
  EXPECT_EQ(count(sim, "ice") * full_level + volume(sim, "water"), 168 * full_level);
}

TEST(Ice, MeltsInTheWarmAndFormsAroundASink) {
  Engine sim(Stage({9, 8, 9}).box({0, 1, 0}, {8, 3, 8}, "ice").cell({4, 1, 4}, "chiller", 1500).scene);
  run(sim, 1499);
  EXPECT_EQ(volume(sim, "water"), 243 * full_level);
  settle(sim);
  EXPECT_EQ(name_at(sim, {5, 1, 4}), "ice");
  EXPECT_EQ(name_at(sim, {8, 3, 8}), "water");
}

Stage field(const Climate& climate = {}) {
  return Stage({65, 4, 65}, climate).box({0, 1, 0}, {64, 1, 64}, "wood").ignite({32, 1, 32});
}

/// Around all that is alight or burnt.
Box scar(const Engine& sim) {
  Box box{{32, 1, 32}, {32, 1, 32}};
  Box{{0, 1, 0}, {64, 1, 64}}.for_each_cell([&](CellPos pos) {
    if (name_at(sim, pos) != "wood" || sim.world().at(pos).burn != 0) box = box.joined({pos, pos});
  });
  return box;
}

TEST(Wind, LeansAFireAndCanBeTurned) {
  Engine sim(field().add(SetWind{{100, 0}}).add(SetWind{{0, -100}}, 61).scene);
  run(sim, 60);
  const Box first = scar(sim);
  EXPECT_GT(first.high.x - 32, 2 * (32 - first.low.x) + 2);
  run(sim, 60);
  EXPECT_GT(first.low.z - scar(sim).low.z, 2 * (scar(sim).high.z - first.high.z) + 2);
}

TEST(FireSpeed, ScalesBothSpreadAndBurning) {
  Engine slow(field().scene), fast(field({.fire_speed = 4}).scene);
  run(slow, 200);
  run(fast, 50);
  EXPECT_NEAR(scar(fast).size().x, scar(slow).size().x, scar(slow).size().x / 4.0);
  EXPECT_GT(turnover(fast, "wood", "fire").removed, turnover(slow, "wood", "fire").removed / 2);
}

TEST(FireSwitch, WhenOffNothingBurns) {
  Engine sim(field({.fire = false}).cell({5, 2, 5}, "furnace").scene);
  settle(sim);
  EXPECT_EQ(count(sim, "wood"), 65 * 65);
}

TEST(Flames, ClimbFasterThanTheyDescend) {
  Engine sim(Stage({3, 120, 3}).box({0, 1, 0}, {2, 119, 2}, "wood").ignite({1, 50, 1}).scene);
  run(sim, 70);
  Box lit{{1, 50, 1}, {1, 50, 1}};
  for_each_filled(sim.world(), [&](CellPos pos, Cell cell) { lit = cell.burn != 0 ? lit.joined({pos, pos}) : lit; });
  EXPECT_GT(lit.high.y - 50, 3 * (50 - lit.low.y) / 2);
}

TEST(Flames, BurnTheOilOffWaterAndLeaveTheWater) {
  Engine sim(Stage({20, 12, 20})
                 .box({0, 1, 0}, {19, 3, 19}, "water")
                 .box({0, 4, 0}, {19, 6, 19}, "oil")
                 .ignite({9, 6, 9})
                 .scene);
  settle(sim);
  EXPECT_LT(volume(sim, "oil"), 1200 * full_level / 50);
  EXPECT_EQ(volume(sim, "water"), 1200 * full_level);
}

TEST(Flames, FlashThroughAGas) {
  Engine sim(Stage({30, 6, 30}).box({0, 1, 0}, {29, 5, 29}, "methane").ignite({15, 3, 15}).scene);
  run(sim, 40);
  EXPECT_EQ(count(sim, "methane"), 0);
}

TEST(BurningTimber, GivesWayBeforeItIsUsedUp) {
  const auto breaks = [](double strength) {
    const auto specs = with_changed("wood", [&](MaterialSpec& spec) { spec.charred_strength = strength; });
    Engine sim(Stage({32, 8, 3}, {}, specs)
                   .cell({0, 5, 1}, "bedrock")
                   .box({1, 5, 1}, {24, 5, 1}, "wood")
                   .ignite({1, 5, 1})
                   .scene);
    run(sim, 60);
    EXPECT_EQ(turnover(sim, "wood", "fire").removed, 0U);
    return turnover(sim, "wood", "breaking").removed > 0;
  };
  EXPECT_TRUE(breaks(0.25));
  EXPECT_FALSE(breaks(1));
}

}  // namespace
}  // namespace cairn::sim
