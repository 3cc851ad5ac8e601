#include "sim/worldgen/terrain/terrain.hpp"

#include <map>
#include <random>

#include "tests/sim/caves.hpp"
#include "tests/sim/memory_swap.hpp"

namespace cairn::sim {
namespace {

Scene land(CellPos size, const TerrainSpec& spec, CellPos origin = {}) {
  Stage stage(size);
  stage.scene.bounds = {origin, origin + size - CellPos{1, 1, 1}};
  stage.scene.edits.clear();
  stage.scene.terrain = spec;
  return stage.scene;
}

Scene on_demand(Scene scene) {
  if (scene.terrain) scene.terrain->on_demand = true;
  return scene;
}

int surface_at(const World& world, int x, int z) {
  int y = world.bounds().high.y;
  while (world.at({x, y, z}).material == air) --y;
  return y;
}

TEST(Terrain, StandsAndIsAtRestOverTwentySeeds) {
  std::map<std::string, std::uint64_t> cells;
  for (int seed = 0; seed < 20; ++seed) {
    const TerrainSpec spec{
        .seed = static_cast<std::uint64_t>(seed), .ground = 40, .hills = seed % 4 * 32, .biome_size = 64};
    Engine sim(land({96, 56 + spec.hills, 90}, spec, {-seed, seed, 3 * seed}));
    EXPECT_TRUE(sim.problems().empty()) << "seed " << seed;
    for (int tick = 0; tick < 200; ++tick) ASSERT_TRUE(sim.step().changed.empty()) << "seed " << seed;
    EXPECT_TRUE(sim.at_rest());
    const Holdings held = count_holdings(sim.world());
    EXPECT_TRUE(sim.ledger().balances(held));
    for (const MaterialId id : sim.world().materials().ids()) cells[sim.world().materials().name(id)] += held.cells[id];
    const int cave = sim.world().bounds().low.y + 26;
    sim.world().bounds().for_each_column([&](ColumnPos column) {
      for (int spot = 0; spot < layer_cells; ++spot)
        cells["cave"] += sim.world().at(cell_at(column, spot, cave)).material == air ? 1 : 0;
    });
  }
  for (const char* name : {"dirt", "sand", "water", "wood", "leaves", "cave"}) EXPECT_GT(cells[name], 1000U) << name;
}

// Saved worlds hold only how they differ from this.
TEST(Terrain, VersionOneNeverChanges) {
  Scene scene =
      land({128, 96, 128},
           {.seed = 3, .biome_size = 64, .map = {{Biome::lake, Biome::hills}, {Biome::forest, Biome::desert}}});
  // A new built-in material would shift the ids.
  std::vector<MaterialSpec> specs{
      {"air", Kind::gas}, {"water", Kind::liquid}, {"sand", Kind::powder}, {"rubble", Kind::powder}};
  for (const char* name : {"bedrock", "stone", "dirt", "wood", "leaves"}) specs.push_back({name});
  scene.materials = Materials(specs);
  scene.reactions.clear();
  EXPECT_EQ(Engine(scene).hash(), 12827701905485336074U);
}

/// A flood from a breached lake, a long bridge that loses its pier, a crane that topples, a felled tree, a blast in a
/// cave and a field that fails, each across the borders of columns.
Scene eventful_land(unsigned seed) {
  Stage stage({1, 1, 1});
  const TerrainSpec spec{
      .seed = seed, .ground = 24, .hills = 8, .biome_size = 64, .map = {{Biome::lake, Biome::forest, Biome::plains}}};
  stage.scene = land({224, 64, 96}, spec);
  stage.box({30, 6, 30}, {33, 20, 33}, "air", 2).box({30, 6, 30}, {100, 8, 32}, "air", 2);
  stage.box({70, 20, 70}, {70, 45, 70}, "steel")
      .box({200, 20, 70}, {200, 45, 70}, "steel")
      .box({135, 20, 70}, {135, 45, 70}, "steel");
  stage.box({70, 46, 70}, {200, 46, 70}, "steel")
      .box({135, 40, 70}, {135, 42, 70}, "air", 20)
      .box({70, 40, 70}, {70, 42, 70}, "air", 30);
  stage.box({160, 20, 20}, {161, 50, 21}, "wood")
      .box({135, 51, 20}, {186, 52, 21}, "wood")
      .box({162, 51, 20}, {186, 52, 21}, "air", 25);
  stage.box({135, 53, 20}, {138, 53, 21}, "stone", 26);
  stage.box({90, 55, 50}, {99, 55, 50}, "brick", 3)
      .box({100, 20, 50}, {100, 35, 50}, "core", 3)
      .box({100, 20, 50}, {100, 35, 50}, "air", 40);
  stage.box({64, 29, 0}, {127, 29, 20}, "air", 12).add(Explode{{127, 12, 63}, 9, 200}, 15);
  stage.box({190, 40, 30}, {194, 42, 34}, "lava", 5).add(Ignite{{{96, 28, 80}, {127, 40, 95}}}, 6);
  return stage.scene;
}

class GeneratedWorld : public testing::TestWithParam<unsigned> {};

TEST_P(GeneratedWorld, IsTheSameBuiltWholeOrOnDemandUnderAnyCapAndWhateverIsLookedAt) {
  const Scene scene = eventful_land(GetParam());
  const auto swap = std::make_shared<MemorySwap>();
  Engine whole(scene), roomy(on_demand(scene)), cramped(on_demand(scene), {.threads = 3, .swap = swap});
  std::unique_ptr<Engine> broken = restored(roomy);
  std::mt19937 random(GetParam());
  std::set<Event::Kind> happened;
  for (int tick = 1; tick <= 70; ++tick) {
    const CellPos seen{static_cast<int>(random() % 224), 20, static_cast<int>(random() % 96)};
    if (tick % 3 == 0) cramped.pager().trim(0, false);
    cramped.examine(std::array{column_of(seen)});
    ASSERT_EQ(figures(cramped, seen), figures(whole, seen)) << seen << " in tick " << tick;
    if (tick % 9 == 0) broken = restored(*broken, {.memory_cap = 1, .swap = std::make_shared<MemorySwap>()});

    const std::vector<Event> events = whole.step().events;
    for (const Event& event : events) happened.insert(event.kind);
    for (Engine* sim : {&roomy, &cramped, broken.get()}) ASSERT_EQ(sim->step().events, events) << "tick " << tick;
    ASSERT_EQ(cramped.hash(), roomy.hash()) << "tick " << tick;
    ASSERT_EQ(broken->hash(), roomy.hash()) << "tick " << tick;
  }
  scene.bounds.for_each_chunk([&](ChunkPos pos) {
    EXPECT_EQ(cramped.world().chunk(pos).checksum(stored_planes), whole.world().chunk(pos).checksum(stored_planes));
  });
  EXPECT_TRUE(balances(cramped));
  EXPECT_GT(swap->reads, 20);
  EXPECT_LT(whole.world().at({12, 24, 32}).level + whole.world().at({24, 24, 32}).level, 2 * full_level)
      << "the lake did not drain";
  using enum Event::Kind;
  for (const Event::Kind kind : {broke, came_loose, toppled, landed, field_failed})
    EXPECT_TRUE(happened.contains(kind)) << static_cast<int>(kind);
}

INSTANTIATE_TEST_SUITE_P(Seeds, GeneratedWorld, testing::Values(1U, 2U));

TEST(LargeWorld, LookingChangesNothingAndMemoryKeepsToTheCap) {
  constexpr std::size_t cap = 4 << 20;
  Engine sim(on_demand(land({widest_world, 1024, widest_world}, {.seed = 1})),
             {.memory_cap = cap, .swap = std::make_shared<MemorySwap>()});
  const std::uint64_t untouched = sim.hash();
  const CellPos far{widest_world - 1, surface_at(sim.world(), widest_world - 1, 77) + 1, 77};
  for (int x = 0; x < 200; ++x) {
    surface_at(sim.world(), 5000 * x, 0);
    if (x % 20 == 0) sim.examine(std::array{column_of({5000 * x, 0, 0})});
    sim.step();
    ASSERT_LT(sim.world().store().bytes() + sim.structure().bytes(), 2 * cap);
  }
  EXPECT_EQ(sim.hash(), untouched);
  EXPECT_TRUE(sim.world().filled_chunks().empty());
  edit(sim, Fill{{far, far}, sim.world().materials().id("brick")});
  settle(sim);
  sim.pager().trim(0, false);
  EXPECT_EQ(sim.world().store().bytes(), 0U);
  EXPECT_EQ(name_at(sim, far), "brick");
  edit(sim, Fill{{far, far}});
  EXPECT_EQ(sim.hash(), untouched);
}

TEST(LargeWorld, TerrainThatWouldNotStandOrRestIsRefused) {
  const Scene sound = on_demand(land({4096, 128, 4096}, {.seed = 1}));
  std::vector<Scene> unsound(4, sound);
  unsound[0].materials = Materials(with_changed("stone", [](MaterialSpec& spec) { spec.span = 1; }));
  unsound[1].materials = Materials(builtin_materials(), {.ambient = -10});
  unsound[2].reactions = {{{sound.materials.id("water"), sound.materials.id("sand")}, {air, air}}};
  unsound[3].rules.rules = {{.from = sound.materials.id("dirt"), .to = air}};
  for (const Scene& scene : unsound) EXPECT_THROW(Engine{scene}, std::invalid_argument);
  EXPECT_NO_THROW(Engine{sound});
}

TEST(LargeWorld, AnalysingAheadLeavesNothingForTheTickToLoad) {
  Stage stage({1, 1, 1});
  stage.scene = on_demand(land({4096, 128, 4096}, {.seed = 1}));
  stage.scene.collapse = false;
  Engine sim(stage.box({100, 120, 100}, {600, 120, 100}, "steel").scene, {.swap = std::make_shared<MemorySwap>()});
  settle(sim);
  sim.pager().trim(0, false);
  ASSERT_EQ(sim.pager().bytes(), 0U);
  Survey survey({column_of({100, 0, 100})}, sim.world().bounds());
  for (auto some = sim.structure().lacking(survey); !some.empty(); some = sim.structure().lacking(survey))
    sim.analyse(std::span(some).first(1));
  EXPECT_TRUE(survey.columns.contains(column_of({600, 0, 100}))) << "the beam is one structure";
  const std::size_t columns = sim.world().store().unused(0).size();
  edit(sim, Fill{{{100, 121, 100}, {100, 121, 100}}, stage.scene.materials.id("steel")});
  EXPECT_EQ(sim.world().store().unused(0).size(), columns);
  sim.pager().trim(0, false);
  EXPECT_EQ(sim.problems().size(), 1U) << "what floats is found again";
}

TEST(LargeWorld, ASnapshotStaysAsItWasWhateverIsEvictedMeanwhile) {
  const Scene scene = on_demand(eventful_land(1));
  Engine lender(scene, {.swap = std::make_shared<MemorySwap>()}), miser(scene);
  std::map<ChunkPos, std::uint64_t> saved;
  for (int round = 0; round < 5; ++round) {
    if (round % 2 == 0) lender.pager().trim(0, false);
    const Snapshot& snapshot = lender.snapshot_unsaved();
    for (int tick = 0; tick < 6; ++tick) {
      lender.step();
      if (tick % 2 == 1) lender.pager().trim(0, false);
    }
    snapshot.read([&](ChunkPos pos, const Chunk& cells) {
      saved[pos] = cells.checksum(stored_planes);
      return true;
    });
    lender.end_snapshot();
    Workers alone(1);
    for (const ChunkDiff& chunk : miser.world().diffs(miser.world().filled_chunks(), alone))
      EXPECT_EQ(saved[chunk.pos], chunk.bits->checksum(stored_planes)) << "round " << round;
    run(miser, 6);
    ASSERT_EQ(lender.hash(), miser.hash());
  }
}

TEST(Focus, WhatIsOutOfItPausesAndResumesWithNothingLost) {
  Stage stage({128, 16, 8});
  stage.cell({4, 12, 4}, "sand").cell({100, 12, 4}, "sand").box({96, 8, 0}, {99, 9, 3}, "water");
  stage.add(SetFocus{std::vector{Box::of({})}});
  Engine sim(stage.scene);
  settle(sim);
  EXPECT_EQ(where(sim, "sand"), (std::vector<CellPos>{{4, 1, 4}, {100, 12, 4}}));
  EXPECT_EQ(extent(sim, "water").low.y, 8);
  edit(sim, SetFocus{});
  settle(sim, 20000);
  EXPECT_EQ(extent(sim, "sand").high.y, 1);
  EXPECT_EQ(extent(sim, "water").low.y, 1);
  EXPECT_EQ(volume(sim, "water") + turnover(sim, "water", "soaking").removed, 32U * full_level);
}

TEST(Focus, AMovingOneGivesTheSameWorldWhateverSleepsOrIsSaved) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    Scene scene = random_cave(seed, false);
    for (int turn = 0; turn < 8; ++turn) {
      scene.edits.push_back({7U * turn + 1, SetFocus{std::vector{Box::of({-(turn & 1), 0, -(turn / 2 & 1)})}}});
    }
    Engine sleepy(scene), wakeful(scene);
    std::unique_ptr<Engine> broken = restored(sleepy);
    for (int tick = 1; tick <= 60; ++tick) {
      if (tick % 5 == 0) broken = restored(*broken);
      wakeful.wake_everything();
      for (Engine* sim : {&sleepy, &wakeful, broken.get()}) sim->step();
      ASSERT_EQ(sleepy.hash(), wakeful.hash()) << "seed " << seed << ", tick " << tick;
      ASSERT_EQ(sleepy.hash(), broken->hash()) << "seed " << seed << ", tick " << tick;
    }
    EXPECT_TRUE(balances(sleepy));
  }
}

}  // namespace
}  // namespace cairn::sim
