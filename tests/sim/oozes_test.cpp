#include <random>

#include "sim/oozes/ooze.hpp"
#include "tests/sim/stage.hpp"

namespace cairn::sim {
namespace {

Stage habitat(CellPos size, double viscosity = 3) {
  std::vector<MaterialSpec> specs = builtin_materials();
  specs.push_back({.name = "slime", .kind = Kind::liquid, .viscosity = 16, .pressure = false});
  specs.push_back({.name = "acid", .kind = Kind::liquid, .harmful = true});
  specs.push_back({.name = "ooze", .absorbs = "slime", .viscosity = viscosity});
  return Stage(size, {}, std::move(specs));
}

Stage& spawn(Stage& stage, CellPos head, int particles, CellPos heading = {}) {
  return stage.add(SpawnOoze{head, stage.scene.materials.id("ooze"), particles, heading});
}

constexpr CellPos east{1, 0, 0};

TEST(Oozes, AParticleReactsAsAWholeBlockAndNotAsADropOfLiquid) {
  Stage stage = habitat({8, 8, 8});
  const auto named = [&](std::string_view name) { return stage.scene.materials.id(name); };
  stage.scene.reactions = {{{named("lava"), named("ooze")}, {named("glass"), air}}};
  stage.box({2, 1, 2}, {4, 3, 4}, "bedrock").box({3, 1, 3}, {3, 2, 3}, "air");
  Engine sim(spawn(stage, {3, 1, 3}, 1).scene);
  settle(sim);
  edit(sim, Fill{{{3, 2, 3}, {3, 2, 3}}, named("lava")});
  EXPECT_EQ(name_at(sim, {3, 2, 3}), "glass");
}

TEST(Oozes, OneFallsFormsALowDomeAndRests) {
  Stage stage = habitat({40, 24, 40});
  Engine sim(spawn(stage, {31, 15, 20}, 200).scene);
  settle(sim);
  EXPECT_EQ(oozes_of(sim).at(0).head, (CellPos{31, 1, 20}));
  EXPECT_EQ(count(sim, "ooze"), 200);
  const CellPos size = extent(sim, "ooze").size();
  EXPECT_LT(2 * size.y, size.x);
  for (const CellPos pos : where(sim, "ooze")) EXPECT_NE(name_at(sim, pos - up), "air") << pos;
  EXPECT_TRUE(balances(sim));
}

TEST(Oozes, ViscositySetsTheShareThatMovesInATick) {
  for (const int viscosity : {2, 8}) {
    Stage stage = habitat({24, 12, 24}, viscosity);
    Engine sim(spawn(stage, {12, 1, 12}, 80).scene);
    sim.step();
    EXPECT_EQ(count(sim, "ooze"), 80 / viscosity);
  }
}

TEST(Oozes, OneWrapsRoundAPillarSqueezesThroughAGapClimbsAStepAndStopsAtAWall) {
  Stage stage = habitat({64, 16, 21});
  stage.box({12, 1, 9}, {13, 9, 11}, "bedrock").box({24, 1, 0}, {24, 15, 20}, "bedrock").cell({24, 1, 9}, "air");
  stage.box({36, 1, 0}, {63, 2, 20}, "bedrock").box({52, 1, 0}, {52, 15, 20}, "bedrock");
  Engine sim(spawn(stage, {4, 1, 10}, 90, east).scene);
  run(sim, 3);
  while (!sim.at_rest() && sim.tick() < 600) {
    sim.step();
    ASSERT_EQ(count(sim, "ooze"), 90);
  }
  EXPECT_TRUE(sim.at_rest());
  EXPECT_GT(extent(sim, "ooze").low.x, 40);
  EXPECT_EQ(extent(sim, "ooze").high.x, 51);
}

TEST(Oozes, NoParticleCrossesAWallThatCutsOneInTwoUntilItIsOpened) {
  Stage stage = habitat({40, 8, 15});
  Engine sim(spawn(stage, {12, 1, 7}, 120).scene);
  settle(sim);
  const auto west_of_wall = [&] {
    return std::ranges::count_if(where(sim, "ooze"), [](CellPos pos) { return pos.x < 10; });
  };
  const auto cut_off = west_of_wall();
  ASSERT_GT(cut_off, 0);
  const Box wall{{10, 1, 0}, {10, 7, 14}};
  edit(sim, Fill{wall, stage.scene.materials.id("bedrock")});
  const int left = count(sim, "ooze");
  edit(sim, SteerOoze{1, east});
  run(sim, 8);
  edit(sim, SteerOoze{1});
  settle(sim);
  EXPECT_EQ(west_of_wall(), cut_off);
  edit(sim, Fill{wall});
  settle(sim);
  EXPECT_LT(west_of_wall(), cut_off);
  EXPECT_EQ(oozes_of(sim).at(0).particles, left);
}

TEST(Oozes, SlimeJoinsOneAndWaterIsOnlyPushedAside) {
  Stage stage = habitat({48, 12, 11});
  stage.box({0, 1, 0}, {47, 1, 10}, "bedrock")
      .box({14, 1, 4}, {15, 1, 6}, "slime")
      .box({24, 1, 0}, {47, 1, 10}, "water");
  spawn(stage, {4, 2, 5}, 60, east);
  Engine sim(spawn(stage, {44, 1, 5}, 10).scene);
  settle(sim);
  EXPECT_EQ(oozes_of(sim).at(0).particles, 66);
  EXPECT_EQ(count(sim, "ooze"), 76);
  EXPECT_EQ(volume(sim, "water"), 24 * 11 * full_level);
  EXPECT_EQ(of_kind(edit(sim, SteerOoze{.id = 1, .dissolve = true}).events, Event::Kind::ooze_died).size(), 1U);
  EXPECT_TRUE(balances(sim));
  EXPECT_EQ(turnover(sim, "slime", "edits").added, 66U * full_level);
}

TEST(Oozes, HarmDestroysParticlesAndTheLastTakesTheOozeWithIt) {
  for (const char* harm : {"lava", "acid", "oil"}) {
    Stage stage = habitat({32, 10, 7});
    stage.box({0, 1, 0}, {9, 3, 6}, "bedrock")
        .box({10, 1, 0}, {31, 2, 6}, harm)
        .add(Ignite{{{10, 2, 0}, {31, 2, 6}}}, 1);
    Engine sim(spawn(stage, {7, 4, 3}, 20, east).scene);
    std::vector<Event> deaths;
    while (deaths.empty() && sim.tick() < 100) deaths = of_kind(sim.step().events, Event::Kind::ooze_died);
    ASSERT_EQ(deaths.size(), 1U) << harm;
    EXPECT_EQ(deaths[0].object, 1U);
    EXPECT_TRUE(oozes_of(sim).empty());
    EXPECT_EQ(count(sim, "ooze"), 0);
    EXPECT_TRUE(balances(sim));
  }
}

TEST(Oozes, OneBearsWhatFallsOnItButHoldsNothingFromTheSide) {
  Stage stage = habitat({24, 16, 24});
  Engine sim(spawn(stage, {12, 1, 12}, 100).scene);
  settle(sim);
  const int top = extent(sim, "ooze").high.y;
  edit(sim, Fill{{{12, 12, 12}, {12, 12, 12}}, stage.scene.materials.id("wood")});
  settle(sim);
  EXPECT_EQ(extent(sim, "wood").low.y, top + 1);
  edit(sim, SteerOoze{1, east});
  settle(sim);
  EXPECT_EQ(extent(sim, "wood").low.y, 1);
}

TEST(Oozes, ASpawnInARockOrBeyondTheLimitFails) {
  Stage stage = habitat({32, 4, 32});
  Engine sim(stage.scene);
  const MaterialId body = stage.scene.materials.id("ooze");
  std::vector<Edit> edits{SpawnOoze{{}, body, 1}};
  for (int i = 0; i <= static_cast<int>(Ooze::most); ++i) edits.emplace_back(SpawnOoze{{i % 32, 1, i / 32}, body, 1});
  const std::vector<std::uint32_t> ids = sim.step(edits).spawned;
  EXPECT_EQ((std::array{ids.at(0), ids.at(1), ids.at(Ooze::most), ids.back()}),
            (std::array<std::uint32_t, 4>{0, 1, Ooze::most, 0}));
}

TEST(Oozes, BeyondTheBudgetTheLargestTakeTurnsAndOneOrderDissolvesAll) {
  Stage stage = habitat({128, 24, 256});
  const MaterialId body = stage.scene.materials.id("ooze");
  for (int i = 0; i < 8; ++i) stage.add(SpawnOoze{{15, 1, 15 + 30 * i}, body, i == 0 ? 20 : 2500, east});
  Engine sim(stage.scene);
  std::vector<OozeReport> last = oozes_of(sim);
  std::array<int, 8> strides{};
  for (int tick = 0; tick < 60; ++tick) {
    sim.step();
    for (const OozeReport& ooze : oozes_of(sim)) strides.at(ooze.id - 1) += ooze.head != last[ooze.id - 1].head ? 1 : 0;
    last = oozes_of(sim);
  }
  EXPECT_GT(strides[0], 25) << "a small one keeps its pace";
  for (const int count : std::span(strides).subspan(1)) {
    EXPECT_GT(count, 5);
    EXPECT_LE(count, 15);
  }
  EXPECT_EQ(of_kind(edit(sim, SteerOoze{.dissolve = true, .all = true}).events, Event::Kind::ooze_died).size(), 8U);
  EXPECT_EQ(count(sim, "ooze"), 0);
}

class RandomOozes : public testing::TestWithParam<unsigned> {};

TEST_P(RandomOozes, KeepsItsCountWhateverSleepsOrIsSaved) {
  std::mt19937 random(GetParam());
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Stage stage = habitat({36, 10, 14});
  stage.edges(GetParam() % 2 == 0 ? Edge::Kind::wrap : Edge::Kind::wall);
  for (int i = 0; i < 16; ++i) {
    const CellPos low{below(33), 1, below(11)};
    stage.box(low, low + CellPos{below(4), below(5), below(4)}, std::array{"bedrock", "water", "sand"}.at(i % 3));
  }
  for (std::uint32_t id = 1; id <= 3; ++id) {
    spawn(stage, {10 * static_cast<int>(id), 8, 7}, 30);
    for (int turn = 0; turn < 4; ++turn) stage.add(SteerOoze{id, {below(3) - 1, 0, below(3) - 1}}, 1 + below(70));
  }
  Engine sleepy(stage.scene), wakeful(stage.scene, {.threads = 3});
  std::unique_ptr<Engine> broken = restored(sleepy);
  for (int tick = 1; tick <= 80; ++tick) {
    if (tick % 7 == 0) broken = restored(*broken);
    wakeful.wake_everything();
    for (Engine* sim : {&sleepy, &wakeful, broken.get()}) sim->step();
    ASSERT_EQ(sleepy.hash(), wakeful.hash()) << "tick " << tick;
    ASSERT_EQ(sleepy.hash(), broken->hash()) << "tick " << tick;
    ASSERT_EQ(oozes_of(sleepy).size(), 3U);
    for (const OozeReport& ooze : oozes_of(sleepy)) ASSERT_EQ(ooze.particles, 30);
  }
  EXPECT_EQ(count(sleepy, "ooze"), 90);
  EXPECT_TRUE(balances(sleepy));
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomOozes, testing::Range(0U, 4U));

}  // namespace
}  // namespace cairn::sim
