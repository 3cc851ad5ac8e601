// When verdicts come, and that nothing but the world decides it.
#include "tests/sim/chalk.hpp"

namespace cairn::sim {
namespace {

using enum Event::Kind;

/// Storeys stand in chalk of this bond, but only a solve can tell.
constexpr double bond = 200;

Fill dig(CellPos pos) { return {{pos, pos}, air}; }

/// Sets a tall block of steel in the middle of a bay of the roof, which is too much for it.
Fill overload(const Engine& sim, const Box& building) {
  const CellPos low{building.low.x + 4, building.high.y + 1, building.low.z + 4};
  return {{low, low + CellPos{2, 11, 2}}, sim.world().materials().id("steel")};
}

/// Counts the tick of the edits. What the verdict condemns breaks in the next.
int ticks_to_verdict(Engine& sim, const std::vector<Edit>& edits, const Box& building, int* creaks = nullptr) {
  for (int ticks = 0; ticks < 200; ++ticks) {
    for (const Event& event : sim.step(std::span(edits).first(ticks == 0 ? edits.size() : 0)).events) {
      if (!event.place.overlaps(building)) continue;
      if (event.kind == broke) return ticks;
      if (event.kind == straining && creaks != nullptr) ++*creaks;
    }
  }
  return INT32_MAX;
}

TEST(Solves, OfFiveThousandBlocksTakeAtMostThreeTicks) {
  for (const int ground : {0, 20}) {
    Stage stage = chalk_stage({96, 72, 96}, bond);
    if (ground > 0) stage.box({0, 1, 0}, {95, ground, 95}, "stone");
    const Box building = add_storeys(stage, {30, ground + 1, 30}, 3, 5);
    Engine sim(stage.scene);
    ASSERT_GT(count(sim, "chalk"), 5000);
    EXPECT_TRUE(settle(sim).empty());
    EXPECT_LE(ticks_to_verdict(sim, {overload(sim, building)}, building), 3) << ground;
  }
}

TEST(Solves, OfTwoHundredThousandBlocksTakeAtMostTwentyTicksAndKeepNoSmallOneWaiting) {
  Stage stage = chalk_stage({176, 96, 128}, bond);
  const Box large = add_storeys(stage, {0, 1, 0}, 12, 13), small = add_storeys(stage, {140, 1, 0}, 3, 5);
  Engine sim(stage.scene, {.threads = 2});
  ASSERT_GT(count(sim, "chalk"), 205'000);
  edit(sim, overload(sim, large));
  const int small_ticks = ticks_to_verdict(sim, {overload(sim, small)}, small);
  EXPECT_LE(small_ticks, 3);
  EXPECT_FALSE(sim.at_rest());
  int creaks = 0;
  EXPECT_LE(2 + small_ticks + ticks_to_verdict(sim, {}, large, &creaks), 20);
  EXPECT_GT(creaks, 0);
}

TEST(Solves, AreServedInTurnHoweverOftenOneStructureChanges) {
  Stage stage = chalk_stage({6 * 36, 48, 36}, bond);
  std::vector<Box> buildings;
  for (int x = 0; x < 6 * 36; x += 36) buildings.push_back(add_storeys(stage, {x, 1, 0}, 3, 5));
  Engine sim(stage.scene);
  std::vector<Edit> edits;
  for (const Box& building : std::span(buildings).subspan(1)) edits.emplace_back(overload(sim, building));
  std::set<int> broken;
  for (int tick = 0; tick < 6 * 3; ++tick, edits.clear()) {
    edits.emplace_back(dig({1 + tick, 6, 5}));
    for (const Event& event : of_kind(sim.step(edits).events, broke)) broken.insert(event.place.low.x / 36);
  }
  EXPECT_EQ(broken, (std::set{1, 2, 3, 4, 5}));
}

TEST(Solves, OfAStructureThatIsEditedFourTimesASecondStayPrompt) {
  Stage stage = chalk_stage({36, 48, 36}, bond);
  const Box building = add_storeys(stage, {1, 1, 1}, 3, 5);
  Engine sim(stage.scene);
  for (int x = 2; x < 10; ++x) {
    edit(sim, dig({x, 6, 25}));
    run(sim, 4);
  }
  EXPECT_LE(ticks_to_verdict(sim, {overload(sim, building)}, building), 3);
}

TEST(Solves, OfASoundStructureThatChangesInEveryTickSlowDownButAreInTime) {
  const auto ticks_to_figure = [](bool goes_on_changing) {
    Stage stage = chalk_stage({64, 56, 64}, bond);
    const CellPos added{5, add_storeys(stage, {1, 1, 1}, 6, 6).high.y + 1, 5};
    Engine sim(stage.scene);
    edit(sim, Fill{{added, added}, sim.world().materials().id("chalk")});
    int ticks = 1;
    for (; ticks < 60 && !WorldReader(sim.world()).mark(added).has_figure(); ++ticks)
      edit(sim, dig({ticks + 1, goes_on_changing ? 6 : 50, 35}));
    return ticks;
  };
  const int ticks = ticks_to_figure(true);
  EXPECT_GT(ticks, ticks_to_figure(false));
  EXPECT_LE(ticks, 20);
}

class SlowSolve : public testing::Test {
 protected:
  Stage stage = chalk_stage({64, 56, 64}, bond);
  Box building = add_storeys(stage, {1, 1, 1}, 6, 6);
};

TEST_F(SlowSolve, GivesWayToACrowdOfBuildersButNotToAHundredWhoLookAround) {
  const auto ticks_among = [&](const std::vector<Edit>& in_each_tick) {
    Engine sim(stage.scene);
    edit(sim, overload(sim, building));
    int ticks = 1;
    while (ticks < 200 && of_kind(sim.step(in_each_tick).events, broke).empty()) ++ticks;
    return ticks;
  };
  const int alone = ticks_among({}), crowded = ticks_among(std::vector<Edit>(16, dig({62, 54, 62})));
  EXPECT_EQ(ticks_among(std::vector<Edit>(100, SteerAvatar{})), alone);
  EXPECT_GT(crowded, alone);
  EXPECT_LE(crowded, 40);
}

TEST_F(SlowSolve, IsNotPutOffByAChangeInEveryTick) {
  Engine sim(stage.scene);
  std::vector<Event> events = edit(sim, overload(sim, building)).events;
  EXPECT_EQ(of_kind(events, straining).size(), 1U);
  for (int tick = 0; tick < 10; ++tick) append(events, edit(sim, dig({32 + tick, 6, 35})).events);
  EXPECT_FALSE(of_kind(events, broke).empty());
}

TEST_F(SlowSolve, EndsAlikeOnAnyThreadsAndKernelsAndAcrossASaveInEveryTick) {
  Engine plain(stage.scene), other(stage.scene, {.threads = 3, .kernels = &supported_kernels().back()});
  std::unique_ptr<Engine> saved = restored(plain);
  std::vector<Edit> edits{overload(plain, building)};
  std::vector<Event> heard;
  for (int tick = 0; tick < 10; ++tick, edits.clear(), saved = restored(*saved)) {
    const std::vector<Event> events = plain.step(edits).events;
    append(heard, events);
    for (Engine* each : {&other, saved.get()}) {
      ASSERT_EQ(each->step(edits).events, events) << tick;
      ASSERT_EQ(each->hash(), plain.hash()) << tick;
    }
  }
  EXPECT_FALSE(of_kind(heard, straining).empty());
  EXPECT_FALSE(of_kind(heard, broke).empty());
}

TEST_F(SlowSolve, EndsAlikeWhenItsWorldIsEvicted) {
  Engine whole(stage.scene), paged(stage.scene);
  std::vector<Edit> edits{overload(whole, building)};
  for (int tick = 0; tick < 10; ++tick, edits.clear()) {
    paged.pager().trim(0, false);
    ASSERT_EQ(paged.step(edits).events, whole.step(edits).events) << tick;
    ASSERT_EQ(paged.hash(), whole.hash()) << tick;
  }
  EXPECT_GT(count(whole, "rubble"), 0);
}

TEST_F(SlowSolve, IsForetoldByAWhatIfThatGoesOnWhileTheWorldChanges) {
  Engine sim(frozen(stage.scene));
  const Fill load = overload(sim, building);
  Place place;
  load.box.for_each_cell([&](CellPos pos) { place.cells.push_back({pos, load.material}); });
  const std::unique_ptr<WhatIf> question = sim.begin_what_if(place);
  ASSERT_FALSE(question->run(1000));
  question->detach();

  edit(sim, place);
  settle(sim);
  const std::vector<Problem> problems = sim.problems();
  edit(sim, Fill{building, air});
  EXPECT_FALSE(problems.empty());
  EXPECT_EQ(question->finish().problems, problems);
}

TEST_F(SlowSolve, ThatWasSavedIsRefusedOrHarmlessWhateverNumberIsDamaged) {
  Engine sim(stage.scene);
  edit(sim, overload(sim, building));
  Workers alone(1);
  int refused = 0;
  for (std::size_t number = 0; number < 16; ++number) {
    Saved saved{sim.scene(), sim.progress(), sim.world().diffs(sim.world().filled_chunks(), alone)};
    saved.scene.edits.clear();
    saved.progress.systems.at("analysis").at(number) = INT32_MAX;
    try {
      Engine(std::move(saved)).step();
    } catch (const std::invalid_argument&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 8);
}

TEST(WireMaze, Converges) {
  // One beam, folded 30 times in a plane and held at both ends: by symmetry, each end bears the same.
  Stage stage = chalk_stage({34, 8, 61}, 60'000);
  for (int z = 0; z <= 60; z += 2) {
    stage.box({1, 4, z}, {32, 4, z}, "chalk");
    if (z < 60) stage.cell({z % 4 == 0 ? 32 : 1, 4, z + 1}, "chalk");
  }
  const Engine sim(stage.cell({0, 4, 0}, "bedrock").cell({33, 4, 60}, "bedrock").scene);
  EXPECT_GT(utilisation_at(sim, {1, 4, 0}), 0.1);
  EXPECT_NEAR(utilisation_at(sim, {1, 4, 0}), utilisation_at(sim, {32, 4, 60}), 0.002);
}

}  // namespace
}  // namespace cairn::sim
