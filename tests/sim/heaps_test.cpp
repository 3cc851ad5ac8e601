// Seeded heaps of bodies in a sealed room. The seed also picks 1, 2 or 4 threads.
#include "tests/sim/stage.hpp"

namespace cairn::sim {
namespace {

constexpr Box room{{1, 1, 1}, {18, 22, 14}};

class Heap : public testing::TestWithParam<int> {
 protected:
  Heap() { stage.box({}, room.high + CellPos{1, 1, 1}, "bedrock").box(room.low, room.high, "air"); }

  int below(int limit) { return static_cast<int>(combine(GetParam(), draws_++) % limit); }
  Vector3 any_vector(int most) {
    return {below(2 * most + 1) - 1.0 * most, below(2 * most + 1) - 1.0 * most, below(2 * most + 1) - 1.0 * most};
  }

  /// None overlap.
  void throw_pieces(std::span<const std::string_view> materials, int speed) {
    Box{{0, 0, 0}, {2, 2, 1}}.for_each_cell([&](CellPos slot) {
      const CellPos low = room.low + CellPos{1 + 6 * slot.x, 5 + 6 * slot.y, 1 + 7 * slot.z};
      const std::string_view name = materials[below(static_cast<int>(materials.size()))];
      stage.add(stage.launch(low, low + CellPos{below(5), below(3), below(5)}, name, any_vector(speed), any_vector(3)));
    });
  }
  void throw_everything() {
    stage.box(room.low, {room.high.x, 3, room.high.z}, GetParam() % 2 == 0 ? "water" : "sand");
    stage.box({9, 1, 1}, {9, 8, 14}, "glass");
    throw_pieces(std::array<std::string_view, 5>{"steel", "stone", "wood", "glass", "boulder"}, 25);
    stage.add(Explode{{4 + below(10), 6, 7}, 5, 40}, 20 + below(20));
  }

  Stage stage{{24, 28, 20}};
  Settings settings{.threads = 1 << (GetParam() % 3)};

 private:
  std::uint64_t draws_ = 0;
};

/// Blocks, which may turn to rubble, and units of water.
std::pair<std::uint64_t, std::uint64_t> blocks_and_water_in(const Engine& sim) {
  const Holdings held = sim.holdings();
  const Materials& materials = sim.world().materials();
  std::uint64_t blocks = 0;
  for (const MaterialId id : materials.ids()) blocks += materials.is_fluid(id) ? 0 : held.cells[id];
  return {blocks, held.amounts[materials.id("water")]};
}

/// Of motion and of height, for each unit of weight.
double energy_of(const BodyReport& body) {
  double energy = 0;
  for (const BodyBlock& block : body.shape->blocks) {
    const Vector3 at = body.to_world({block.x + 0.5, block.y + 0.5, block.z + 0.5}), w = body.spin;
    const Vector3 arm{at.x - body.position.x, at.y - body.position.y, at.z - body.position.z};
    const Vector3 v{body.velocity.x + w.y * arm.z - w.z * arm.y, body.velocity.y + w.z * arm.x - w.x * arm.z,
                    body.velocity.z + w.x * arm.y - w.y * arm.x};
    energy += (v.length() * v.length() + w.length() * w.length() / 6) / 2 + 9.81 * at.y;
  }
  return energy;
}

TEST_P(Heap, LosesNoBlockOrUnitKeepsWithinItsWallsAndComesToRest) {
  throw_everything();
  Engine sim(stage.scene, settings);
  const auto matter = blocks_and_water_in(sim);
  for (int tick = 0; tick < 100; ++tick) {
    sim.step();
    ASSERT_EQ(blocks_and_water_in(sim), matter) << "tick " << tick;
    ASSERT_TRUE(balances(sim)) << "tick " << tick;
  }
  settle(sim, 20000);
  EXPECT_EQ(blocks_and_water_in(sim), matter);
  for_each_filled(sim.world(), [&](CellPos pos, Cell cell) {
    ASSERT_TRUE(room.contains(pos) || sim.world().materials()[cell.material].anchor) << pos;
  });
}

TEST_P(Heap, GainsNoEnergy) {
  throw_pieces(std::array<std::string_view, 1>{"steel"}, 10);
  Engine sim(stage.scene, settings);
  const auto total = [&] {
    double energy = 0;
    for (const BodyReport& body : bodies_of(sim)) energy += energy_of(body);
    return energy;
  };
  const double first = total();
  // Overlaps are pushed apart, which may lift the heap by a hair.
  double least = first;
  while (bodies_of(sim).size() == 18) {
    ASSERT_LE(total(), least + first / 500) << "tick " << sim.tick();
    ASSERT_LT(sim.tick(), 1000U);
    least = std::min(least, total());
    sim.step();
  }
  EXPECT_LT(least, first / 3);
  settle(sim);
  EXPECT_TRUE(bodies_of(sim).empty());
}

TEST_P(Heap, GoesOnAlikeWhenSavedAndRestoredOnEveryTick) {
  throw_everything();
  Engine unbroken(stage.scene, settings);
  std::unique_ptr<Engine> broken = restored(unbroken);
  for (int tick = 0; tick < 150; ++tick, broken = restored(*broken)) {
    const CellPos at = room.low + CellPos{below(18), below(6), below(14)};
    const std::array<Edit, 3> edits{Fill{{at, at}, stage.scene.materials.id(tick % 2 == 0 ? "air" : "wood")},
                                    Ignite{{at, at}}, Push{static_cast<ObjectId>(1 + below(20)), any_vector(20)}};
    ASSERT_EQ(edit(*broken, edits[tick % 3]).events, edit(unbroken, edits[tick % 3]).events) << "tick " << tick;
    ASSERT_EQ(broken->hash(), unbroken.hash()) << "tick " << tick;
  }
  EXPECT_TRUE(balances(unbroken));
}

INSTANTIATE_TEST_SUITE_P(Seeds, Heap, testing::Range(0, 6));

TEST(LargeHeap, IsTheSameOnAnyNumberOfThreads) {
  Stage stage({24, 48, 24});
  Box{{0, 0, 0}, {4, 3, 4}}.for_each_cell([&](CellPos slot) {
    const CellPos low{1 + 4 * slot.x, 2 + 3 * slot.y, 1 + 4 * slot.z};
    stage.add(stage.launch(low, low + CellPos{2, 1, 2}, "brick", {1.0 * slot.z, -12, 1.0 * slot.y}, {2, 1, 2}));
  });
  std::vector<std::uint64_t> hashes;
  for (const int threads : {1, 2, 5}) {
    Engine sim(stage.scene, {.threads = threads});
    run(sim, 20);
    hashes.push_back(sim.hash());
  }
  EXPECT_EQ(hashes, std::vector(3, hashes.front()));
}

}  // namespace
}  // namespace cairn::sim
