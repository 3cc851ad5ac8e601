// Seeded random caves with every rule at work. The seed is the test's parameter.
#include "tests/sim/caves.hpp"

namespace cairn::sim {
namespace {

class RandomCave : public testing::TestWithParam<unsigned> {};

TEST_P(RandomCave, TheLedgerBalancesOnEveryTickAndSleepThreadsAndKernelsChangeNothing) {
  const Scene scene = random_cave(GetParam(), false);
  const Kernels* other_kernels = &supported_kernels()[(GetParam() + 1) % supported_kernels().size()];
  Simulation sleepy(scene), wakeful(scene, {.threads = GetParam() % 4 == 0 ? 3 : 1, .kernels = other_kernels});
  for (int tick = 1; tick <= 120; ++tick) {
    sleepy.step();
    wakeful.wake_everything();
    wakeful.step();
    ASSERT_TRUE(balances(sleepy)) << "tick " << tick;
    ASSERT_EQ(sleepy.hash(), wakeful.hash()) << "tick " << tick;
  }
  EXPECT_EQ(sleepy.ledger().entries(), wakeful.ledger().entries());

  Structure fresh(sleepy.world());
  std::vector<Event> events;
  fresh.set_impacts(sleepy.structure().impacts());
  fresh.notice_everything();
  fresh.update(sleepy.workers(), events);
  for_each_filled(sleepy.world(), [&](CellPos pos, Cell) {
    EXPECT_EQ(figures_at(sleepy.world(), sleepy.structure(), pos), figures_at(sleepy.world(), fresh, pos)) << pos;
  });
}

TEST_P(RandomCave, AClosedOneComesToRestAndWakingItChangesNothing) {
  Simulation sim(random_cave(GetParam(), true));
  settle(sim, 20000);
  EXPECT_TRUE(sim.awake().empty()) << sim.awake().front().phase;
  EXPECT_TRUE(balances(sim));
  for (const auto& [key, amounts] : sim.ledger().entries()) EXPECT_NE(key.second, Cause::edges);
  sim.world().bounds().for_each_cell([&](CellPos pos) { ASSERT_EQ(sim.world().at(pos).heat, 0) << pos; });
  sim.wake_everything();
  for (int tick = 0; tick < 12; ++tick) ASSERT_TRUE(sim.step().changed.empty());
  EXPECT_TRUE(sim.at_rest());
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomCave, testing::Range(0U, 10U));

TEST(Ledger, DoesNotBalanceOnceAMoveHasLostAUnit) {
  World world({{}, {7, 7, 7}}, Materials());
  const Cell water = world.materials().cell(world.materials().id("water"));
  Ledger ledger;
  world.set({1, 1, 1}, water);
  ledger.enter(Cause::edits, world.collect_changes().tally);
  EXPECT_TRUE(ledger.balances(count_holdings(world)));
  world.shift({1, 1, 1}, water.holding(full_level - 1));
  ledger.enter(Cause::edits, world.collect_changes().tally);
  EXPECT_FALSE(ledger.balances(count_holdings(world)));
}

}  // namespace
}  // namespace cairn::sim
