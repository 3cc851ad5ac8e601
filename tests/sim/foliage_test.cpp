#include "tests/sim/stage.hpp"

namespace cairn::sim {
namespace {

/// Two trees, at x = 4 and 11, whose crowns touch. Each has four branches.
Stage grove() {
  Stage stage({16, 20, 9});
  for (const int x : {4, 11}) {
    stage.box({x - 3, 9, 1}, {x + 3, 13, 7}, "leaves").box({x, 1, 4}, {x, 11, 4}, "wood");
    stage.box({x - 2, 11, 4}, {x + 2, 11, 4}, "wood").box({x, 11, 2}, {x, 11, 6}, "wood");
  }
  return stage;
}

TEST(Foliage, DoesNotHoldAFelledTrunkButHoldsItsCrown) {
  Engine sim(grove().scene);
  EXPECT_TRUE(settle(sim).empty());
  const Box neighbour{{8, 1, 0}, {15, 19, 8}};
  const auto standing = [&] {
    return std::ranges::count_if(where(sim, "leaves"), [&](CellPos pos) { return neighbour.contains(pos); });
  };
  const auto leaves = standing();
  const int all_leaves = count(sim, "leaves");

  Place cut;
  for (int y = 1; y <= 5; ++y) cut.cells.push_back({{4, y, 4}, air});
  const Forecast forecast = sim.what_if(cut);
  ASSERT_EQ(forecast.problems.size(), 1U);
  EXPECT_EQ(forecast.problems[0].kind, FailureKind::floating);
  EXPECT_EQ(forecast.problems[0].place, (Box{{2, 6, 2}, {6, 11, 6}}));

  edit(sim, cut);
  settle(sim);
  for (const CellPos pos : where(sim, "wood")) EXPECT_TRUE(neighbour.contains(pos) || pos.y < 9) << pos;
  EXPECT_EQ(standing(), leaves);
  EXPECT_EQ(count(sim, "leaves"), all_leaves);
  EXPECT_EQ(name_at(sim, {1, 13, 1}), "leaves");
  EXPECT_TRUE(balances(sim));
}

TEST(Foliage, BearsAFloorOfWoodButNoStone) {
  for (const std::string_view name : {"wood", "stone"}) {
    Engine sim(grove().box({6, 14, 3}, {9, 14, 5}, name).scene);
    settle(sim);
    EXPECT_EQ(name_at(sim, {7, 14, 4}) == name, name == "wood");
  }
}

TEST(Foliage, LeavesAloneWhatAlsoHasAFirmWayToTheGround) {
  // The arm's tip is nearer to the hedge than to its post.
  Stage stage({24, 12, 1});
  stage.box({0, 1, 0}, {0, 6, 0}, "wood").box({1, 6, 0}, {12, 6, 0}, "wood").box({13, 1, 0}, {13, 6, 0}, "leaves");
  Engine sim(stage.scene);
  EXPECT_TRUE(settle(sim).empty());
  edit(sim, Fill{{{1, 6, 0}, {1, 6, 0}}, air});
  settle(sim);
  EXPECT_EQ(name_at(sim, {12, 1, 0}), "wood");
}

}  // namespace
}  // namespace cairn::sim
