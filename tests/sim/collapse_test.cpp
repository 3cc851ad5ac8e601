#include "tests/sim/site.hpp"

namespace cairn::sim {
namespace {

using enum Event::Kind;

TEST(Breaking, OnlyTheWorstJointOnAPathGivesWay) {
  Engine sim(site({16, 16, 1}, {fill({0, 1, 0}, {0, 12, 0}, "rock"), fill({1, 10, 0}, {12, 10, 0}, "plank")}));
  EXPECT_EQ(sim.step().events, (std::vector<Event>{{broke, {{1, 10, 0}, {1, 10, 0}}, 1}}));
  const std::vector<Event> events = settle(sim);
  EXPECT_EQ(events.front(), (Event{came_loose, {{2, 10, 0}, {12, 10, 0}}, 11, 0, 1}));
  EXPECT_EQ(of_kind(events, landed).at(0).drop, 9);
  EXPECT_EQ(extent(sim, "plank"), (Box{{2, 1, 0}, {12, 1, 0}}));
  EXPECT_EQ(count(sim, "rubble"), 1);
}

TEST(Breaking, IsOffInAFrozenScene) {
  Engine sim(frozen(site({4, 8, 4}, {put({1, 5, 1}, "plank")})));
  run(sim, 10);
  EXPECT_EQ(name_at(sim, {1, 5, 1}), "plank");
  EXPECT_TRUE(sim.at_rest());
}

TEST(Falling, APieceLandsWholeAndIsHeldAgain) {
  Engine sim(site_within(Box{{-4, -40, -4}, {3, 40, 3}}, {Fill{{{-2, 36, -2}, {1, 37, 1}}, id("plank"), 5}}));
  settle(sim);
  EXPECT_EQ(extent(sim, "plank"), (Box{{-2, -39, -2}, {1, -38, 1}}));
  EXPECT_EQ(sim.world().at({0, -38, 0}), (Cell{id("plank"), 0, 5, 0}));
  EXPECT_EQ(figures(sim, {0, -38, 0}).generation, 0);
}

TEST(Falling, APieceDoesNotStickToAWallItPasses) {
  Engine sim(site({4, 16, 1}, {fill({0, 1, 0}, {0, 8, 0}, "rock"), put({1, 12, 0}, "plank")}));
  settle(sim);
  EXPECT_EQ(name_at(sim, {1, 1, 0}), "plank");
}

TEST(Falling, APieceThatIsPutBackAsItComesLooseStillFalls) {
  Engine sim(site({1, 8, 1}, {put({0, 5, 0}, "plank")}));
  edit(sim, put({0, 5, 0}, "plank"));
  settle(sim);
  EXPECT_EQ(name_at(sim, {0, 1, 0}), "plank");
}

TEST(Falling, APiecePushesWaterAside) {
  Engine sim(site({10, 20, 10}, {fill({0, 1, 0}, {9, 4, 9}, "water"), fill({3, 12, 3}, {6, 14, 6}, "iron")}));
  settle(sim);
  EXPECT_EQ(extent(sim, "iron"), (Box{{3, 1, 3}, {6, 3, 6}}));
  EXPECT_EQ(volume(sim, "water"), 400 * full_level);
}

TEST(Falling, WhatIsBrittleSurvivesOnlyAShortDrop) {
  for (const int drop : {2, 12}) {
    Engine sim(site({8, 16, 8}, {fill({3, 1 + drop, 3}, {4, 1 + drop, 4}, "pane")}));
    settle(sim);
    EXPECT_EQ(count(sim, "pane"), drop == 2 ? 4 : 0);
    EXPECT_EQ(count(sim, "pane") + count(sim, "rubble"), 4);
  }
}

TEST(Falling, FloorsPancakeUnderALoadThatTheyBearAtRest) {
  const auto ends_at = [](int from) {
    Engine sim(site({3, 48, 1}, {fill({0, 1, 0}, {0, 20, 0}, "rock"), fill({1, 20, 0}, {2, 20, 0}, "plank"),
                                 fill({1, 10, 0}, {2, 10, 0}, "plank"), put({2, from, 0}, "iron")}));
    settle(sim);
    return extent(sim, "iron").low.y;
  };
  EXPECT_EQ(ends_at(21), 21);
  EXPECT_LT(ends_at(44), 10);
}

TEST(Falling, ABuildingOnSandComesDownWhenTheSandRunsOut) {
  Engine sim(site({15, 20, 15}, {fill({5, 1, 5}, {9, 6, 9}, "rock"), fill({6, 1, 6}, {8, 6, 8}, "sand"),
                                 fill({7, 7, 7}, {7, 9, 7}, "pier")}));
  settle(sim);
  EXPECT_EQ(extent(sim, "pier").low.y, 7);
  sim.step(std::vector<Edit>{fill({5, 1, 5}, {5, 6, 9}, "air"), fill({9, 1, 5}, {9, 6, 9}, "air")});
  settle(sim);
  EXPECT_LT(extent(sim, "pier").low.y, 7);
  EXPECT_EQ(count(sim, "sand"), 54);
}

TEST(Falling, BurningAPostDropsWhatItCarried) {
  const Box post{{4, 1, 4}, {5, 8, 5}};
  Engine sim(site({10, 12, 10}, {Fill{post, id("timber")}, fill({3, 9, 3}, {6, 9, 6}, "plank")}));
  EXPECT_TRUE(settle(sim).empty());
  edit(sim, Ignite{post});
  settle(sim);
  EXPECT_LT(extent(sim, "plank").high.y, 6);
}

TEST(Falling, TheOrderOfCutsWithinATickDoesNotMatter) {
  const auto after = [](int first, int second) {
    std::vector<Edit> edits{fill({0, 6, 0}, {36, 6, 0}, "plank")};
    for (int x = 0; x <= 36; x += 9) edits.emplace_back(fill({x, 1, 0}, {x, 5, 0}, "rock"));
    Engine sim(site({37, 8, 1}, edits));
    sim.step(std::vector<Edit>{put({first, 5, 0}, "air"), put({second, 5, 0}, "air")});
    EXPECT_FALSE(settle(sim).empty());
    return sim.hash();
  };
  EXPECT_EQ(after(18, 27), after(27, 18));
}

TEST(Toppling, APieceComesDownOnTheSideItLeansTo) {
  for (const CellPos side : sides) {
    const CellPos tip{10 * side.x, 12, 10 * side.z};
    Engine sim(site_within(Box{{-24, 0, -24}, {24, 23, 24}},
                           {Fill{Box::between({0, 9, 0}, tip), id("plank")}, fill({0, 1, 0}, {0, 12, 0}, "pier")}));
    EXPECT_FALSE(of_kind(settle(sim), toppled).empty()) << side;
    int ahead = 0;
    for (const CellPos pos : where(sim, "plank")) ahead += pos.x * side.x + pos.z * side.z;
    EXPECT_GT(ahead, 2 * count(sim, "plank")) << side;
    EXPECT_NE(name_at(sim, tip), "plank");
    EXPECT_EQ(count(sim, "plank") + count(sim, "pier") + count(sim, "rubble"), 52);
  }
}

TEST(Toppling, ATowerOnANarrowNeckFallsAwayFromIt) {
  Engine sim(site({48, 32, 3}, {fill({8, 1, 0}, {8, 2, 2}, "cord"), fill({8, 3, 0}, {11, 26, 2}, "iron")}));
  EXPECT_FALSE(of_kind(settle(sim), toppled).empty());
  EXPECT_GT(extent(sim, "iron").high.x, 26);
  EXPECT_LT(extent(sim, "iron").high.y, 10);
}

TEST(Toppling, WhatTouchesOnlyThroughSandFallsByItself) {
  Engine sim(site({32, 16, 1}, {fill({8, 1, 0}, {8, 12, 0}, "pier"), fill({9, 9, 0}, {18, 12, 0}, "plank"),
                                put({12, 8, 0}, "sand"), put({12, 7, 0}, "cord")}));
  const std::vector<Event> events = sim.step().events;
  ASSERT_EQ(of_kind(events, toppled).size(), 1U);
  EXPECT_EQ(of_kind(events, toppled)[0].blocks, 43U);
  EXPECT_EQ(of_kind(events, came_loose), (std::vector<Event>{{came_loose, {{12, 7, 0}, {12, 7, 0}}, 1, 0, 2}}));
}

TEST(Explosion, BreaksWithinItsRadiusAndLosesNothing) {
  Engine sim(site({21, 20, 21}, {fill({0, 1, 0}, {20, 6, 20}, "plank")}));
  const std::vector<Event> blasts = of_kind(edit(sim, Explode{{10, 6, 10}, 4, 200}).events, exploded);
  ASSERT_EQ(blasts.size(), 1U);
  EXPECT_GT(blasts[0].blocks, 50U);
  EXPECT_EQ(blasts[0].blocks, sim.holdings().cells[id("rubble")]);
  EXPECT_EQ(name_at(sim, {15, 6, 10}), "plank");
  settle(sim);
  EXPECT_EQ(count(sim, "plank") + count(sim, "rubble"), 21 * 6 * 21);
}

TEST(Explosion, AResistantWallShieldsWhatIsBehindIt) {
  Engine sim(site({15, 8, 5}, {put({4, 1, 2}, "plank"), fill({9, 1, 0}, {9, 5, 4}, "iron"), put({10, 1, 2}, "plank")}));
  edit(sim, Explode{{7, 1, 2}, 6, 40});
  EXPECT_EQ(where(sim, "plank"), (std::vector<CellPos>{{10, 1, 2}}));
  EXPECT_EQ(count(sim, "iron"), 25);
  EXPECT_EQ(count(sim, "rock"), 75);
}

}  // namespace
}  // namespace cairn::sim
