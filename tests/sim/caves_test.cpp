// Seeded random caves with every rule at work. The seed is the test's parameter.
#include "tests/sim/caves.hpp"

#include <future>

namespace cairn::sim {
namespace {

class RandomCave : public testing::TestWithParam<unsigned> {};

TEST_P(RandomCave, TheLedgerBalancesOnEveryTickAndSleepThreadsAndKernelsChangeNothing) {
  const Scene scene = random_cave(GetParam(), false);
  const Kernels* other_kernels = &supported_kernels()[(GetParam() + 1) % supported_kernels().size()];
  Engine sleepy(scene), wakeful(scene, {.threads = GetParam() % 4 == 0 ? 3 : 1, .kernels = other_kernels});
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
  fresh.set_loads(sleepy.structure().impacts());
  notice_everything(sleepy.world(), fresh);
  fresh.update(sleepy.workers(), events);
  for_each_filled(sleepy.world(), [&](CellPos pos, Cell) {
    EXPECT_EQ(figures_at(sleepy.world(), sleepy.structure(), pos), figures_at(sleepy.world(), fresh, pos)) << pos;
  });
}

TEST_P(RandomCave, AClosedOneComesToRestAndWakingItChangesNothing) {
  Engine sim(random_cave(GetParam(), true));
  settle(sim, 20000);
  EXPECT_TRUE(sim.awake().empty()) << sim.awake().front().phase;
  EXPECT_TRUE(balances(sim));
  for (const auto& [key, amounts] : sim.ledger().entries()) EXPECT_NE(key.second, "edges");
  sim.world().bounds().for_each_cell([&](CellPos pos) { ASSERT_EQ(sim.world().at(pos).heat, 0) << pos; });
  sim.wake_everything();
  for (int tick = 0; tick < 12; ++tick) ASSERT_TRUE(sim.step().changed.empty());
  EXPECT_TRUE(sim.at_rest());
}

TEST_P(RandomCave, SavingAndRestoringOnEveryTickChangesNothing) {
  Engine unbroken(random_cave(GetParam(), false));
  std::unique_ptr<Engine> broken = restored(unbroken);
  for (int tick = 1; tick <= 80; ++tick, broken = restored(*broken)) {
    ASSERT_EQ(broken->step().events, unbroken.step().events) << "tick " << tick;
    ASSERT_EQ(broken->hash(), unbroken.hash()) << "tick " << tick;
  }
  EXPECT_EQ(broken->ledger().entries(), unbroken.ledger().entries());
}

TEST_P(RandomCave, SnapshotsStayAsTheyWereTakenAndMissNoChange) {
  const Scene scene = random_cave(GetParam(), false);
  Engine lender(scene), miser(scene);
  std::map<ChunkPos, std::uint64_t> saved;
  for (int snapshot = 0; snapshot < 8; ++snapshot) {
    const Snapshot& chunks = lender.snapshot_unsaved();
    std::future<void> saving = std::async(std::launch::async, [&] {
      chunks.read([&](ChunkPos pos, const Chunk& cells) {
        saved[pos] = cells.checksum(stored_planes);
        return true;
      });
    });
    run(lender, 7);
    saving.get();
    scene.bounds.for_each_chunk(
        [&](ChunkPos pos) { EXPECT_EQ(saved[pos], miser.world().chunk(pos).checksum(stored_planes)); });
    chunks.read([&](ChunkPos pos, const Chunk& cells) {
      EXPECT_EQ(cells.checksum(stored_planes), saved[pos]);
      return true;
    });
    lender.end_snapshot();
    run(miser, 7);
    ASSERT_EQ(lender.hash(), miser.hash());
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomCave, testing::Range(0U, 10U));

TEST(Ledger, DoesNotBalanceOnceAMoveHasLostAUnit) {
  World world({{}, {7, 7, 7}}, Materials());
  const Cell water = world.materials().cell(world.materials().id("water"));
  Ledger ledger;
  Workers workers(1);
  world.set({1, 1, 1}, water);
  ledger.enter("edits", world.collect_changes(workers).tally);
  EXPECT_TRUE(ledger.balances(count_holdings(world)));
  world.shift({1, 1, 1}, water.holding(full_level - 1));
  ledger.enter("edits", world.collect_changes(workers).tally);
  EXPECT_FALSE(ledger.balances(count_holdings(world)));
}

}  // namespace
}  // namespace cairn::sim
