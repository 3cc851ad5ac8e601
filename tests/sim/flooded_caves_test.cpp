// Seeded rock, riddled with galleries and shafts and under a lake. The seed is the test's parameter.
#include <random>

#include "tests/sim/memory_swap.hpp"
#include "tests/sim/waters.hpp"

namespace cairn::sim {
namespace {

/// It lies across a corner of chunks, and is dug and filled as it floods. With `closed`, no liquid comes or goes.
Scene flooded_cave(unsigned seed, bool closed) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Stage stage({1, 1, 1}, {.gravity = seed % 5 == 4 ? 30 : 9.81});
  const CellPos origin{-below(24), 20, -below(24)};
  const Box bounds = stage.scene.bounds = {origin, origin + CellPos{23, 23, 23}};
  stage.scene.edits.clear();
  stage.box(origin, origin + CellPos{23, 14, 23}, "bedrock");
  const auto gallery = [&] {
    const CellPos low = origin + CellPos{below(24), 1 + below(13), below(24)};
    const CellPos most = below(2) == 0 ? CellPos{12, 2, 12} : CellPos{2, 12, 2};
    return Box{low, low + CellPos{below(most.x), below(most.y), below(most.z)}}.clipped(bounds);
  };
  const auto fill = [&](const char* name, int tick = 0) {
    stage.add(Fill{gallery(), stage.scene.materials.id(name)}, tick);
  };
  for (int i = 0; i < 90; ++i) fill("air");
  for (int i = 0; i < 4 * static_cast<int>(seed % 3); ++i) fill(i % 4 == 3 ? "methane" : i % 4 == 2 ? "rubble" : "oil");
  stage.box(origin + CellPos{0, 15, 0}, origin + CellPos{15, 22, 15}, "water");
  using enum Edge::Kind;
  if (seed % 2 == 1) stage.edges({Edge{wrap}, Edge{}, Edge{wrap}, Edge{}});
  if (closed) return stage.scene;
  for (int i = 0; i < 30; ++i) fill(i % 3 == 0 ? "bedrock" : i % 3 == 1 ? "air" : "sand", 1 + below(150));
  stage.scene.edges[1] = stage.supply(seed % 4 < 2 ? "water" : "oil", origin.y + below(20));
  stage.scene.edges[3] = Edge{seed % 8 < 4 ? open : wall};
  return stage.scene;
}

class FloodedCave : public testing::TestWithParam<unsigned> {};

TEST_P(FloodedCave, KeepsEveryUnitAndComesToRestExactly) {
  Engine sim(flooded_cave(GetParam(), true));
  const int water = volume(sim, "water"), oil = volume(sim, "oil");
  for (int tick = 1; tick <= 100; ++tick) {
    sim.step();
    ASSERT_TRUE(balances(sim)) << "tick " << tick;
  }
  settle(sim, 30000);
  RecordProperty("ticks", static_cast<int>(sim.tick()));
  EXPECT_EQ(volume(sim, "water"), water);
  EXPECT_EQ(volume(sim, "oil"), oil);
  const std::uint64_t hash = sim.hash();
  sim.wake_everything();
  settle(sim, 12);
  EXPECT_EQ(sim.hash(), hash);
}

TEST_P(FloodedCave, IsTheSameOnAnyThreadsAndKernelsWhenWokenEvictedOrRestoredOnEveryTick) {
  const Scene scene = flooded_cave(GetParam(), false);
  const Kernels* other_kernels = &supported_kernels()[(GetParam() + 1) % supported_kernels().size()];
  Engine plain(scene), wakeful(scene, {.threads = 3, .kernels = other_kernels, .swap = std::make_shared<MemorySwap>()});
  std::unique_ptr<Engine> broken = restored(plain);
  for (int tick = 1; tick <= 160; ++tick, broken = restored(*broken)) {
    if (tick % 2 == 0) wakeful.wake_everything();
    if (tick % 9 == 0) wakeful.pager().trim(0, false);
    for (Engine* sim : {&plain, &wakeful, broken.get()}) sim->step();
    ASSERT_TRUE(balances(plain)) << "tick " << tick;
    ASSERT_EQ(wakeful.hash(), plain.hash()) << "tick " << tick;
    ASSERT_EQ(broken->hash(), plain.hash()) << "tick " << tick;
  }
}

// Levelling and falling asleep come late, when little moves.
TEST_P(FloodedCave, FallsAsleepAlikeWhenRestoredNowAndThen) {
  Engine plain(flooded_cave(GetParam(), true));
  std::unique_ptr<Engine> broken = restored(plain);
  while (!plain.at_rest() && plain.tick() < 1500) {
    for (Engine* sim : {&plain, broken.get()}) run(*sim, 23);
    ASSERT_EQ(broken->hash(), plain.hash()) << "tick " << plain.tick();
    broken = restored(*broken);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, FloodedCave, testing::Range(0U, 8U));

}  // namespace
}  // namespace cairn::sim
