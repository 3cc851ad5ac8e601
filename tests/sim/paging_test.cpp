// Worlds that are not made on demand, and have outgrown their memory.
#include "tests/sim/caves.hpp"
#include "tests/sim/memory_swap.hpp"

namespace cairn::sim {
namespace {

Settings with_swap(std::size_t cap = SIZE_MAX, int threads = 1) {
  return {.threads = threads, .memory_cap = cap, .swap = std::make_shared<MemorySwap>()};
}

/// Runs the scene whole, and beside that evicted again and again from some tick on, and saved and loaded.
void expect_same_when_paged(const Scene& scene, int first_eviction, int ticks) {
  Engine whole(scene), paged(scene, with_swap(SIZE_MAX, 3));
  auto broken = std::make_unique<Engine>(scene, with_swap());
  for (int tick = 1; tick <= ticks; ++tick) {
    if (tick >= first_eviction && tick % 3 == 0) paged.pager().trim(0, false);
    if (tick >= first_eviction && tick % 11 == 0) broken->pager().trim(0, false);
    // At every stage of the steps that systems take, and with nothing but what they list as pending to go by.
    if (tick % 5 == 0) broken = restored(*broken, with_swap(1));
    const std::vector<Event> events = whole.step().events;
    for (Engine* sim : {&paged, broken.get()}) {
      ASSERT_EQ(sim->step().events, events) << "tick " << tick;
      ASSERT_EQ(sim->hash(), whole.hash()) << "tick " << tick;
    }
  }
  EXPECT_TRUE(paged.pager().is_paging());
  EXPECT_EQ(paged.ledger().entries(), whole.ledger().entries());
  EXPECT_TRUE(balances(paged));
}

class PagedWorld : public testing::TestWithParam<unsigned> {};

TEST_P(PagedWorld, ACaveWithAnyEdgesIsTheSame) {
  expect_same_when_paged(random_cave(GetParam(), false), static_cast<int>(GetParam()) * 5, 70);
}

TEST_P(PagedWorld, BuildingsAndFloodsFarApartAreTheSameUnderAMovingFocus) {
  std::mt19937 random(GetParam());
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Stage stage({400, 32, 33});
  stage.edges(GetParam() % 2 == 0 ? Edge::Kind::wrap : Edge::Kind::wall);
  stage.box({40, 1, 8}, {200, 6, 12}, "bedrock")
      .box({41, 1, 9}, {199, 6, 11}, "air")
      .box({41, 1, 9}, {199, 2, 11}, "water");
  stage.box({50, 3, 9}, {70, 5, 11}, "water", 12).cell({390, 3, 32}, "spring").cell({5, 1, 0}, "drain");
  for (int i = 0; i < 5; ++i) {
    const int x = 5 + below(300), z = 15 + below(15), length = 20 + below(70);
    stage.box({x, 1, z}, {x, 12, z}, "steel").box({x + length, 1, z}, {x + length, 12, z}, "stone");
    stage.box({x, 13, z}, {x + length, 13, z}, i % 2 == 0 ? "steel" : "wood");
    stage.cell({x + length, 2, z}, "air", 5 + below(50))
        .cell({x + 3, 20, z}, i % 2 == 0 ? "boulder" : "lava", 1 + below(40));
  }
  for (int turn = 0; turn < 5; ++turn) {
    const Box range{{below(200), 0, 0}, {100 + below(300), 0, 40}};
    stage.add(turn == 4 ? SetFocus{} : SetFocus{std::vector{range}}, 9 + 10 * turn + below(4));
  }
  expect_same_when_paged(stage.scene, static_cast<int>(GetParam()) * 4, 75);
}

INSTANTIATE_TEST_SUITE_P(Seeds, PagedWorld, testing::Range(0U, 4U));

Scene empty_expanse() { return {.bounds = {{}, {widest_world - 1, 63, widest_world - 1}}}; }

TEST(Paging, AWorldKeepsToItsCapWhateverIsBuilt) {
  constexpr std::size_t cap = 2 << 20;
  Engine sim(empty_expanse(), with_swap(cap));
  const MaterialId stone = sim.world().materials().id("stone");
  for (int i = 0; i < 300; ++i) {
    edit(sim, Fill{{{1000 * i, 0, 5}, {1000 * i + 3, 2, 9}}, stone});
    ASSERT_LT(sim.pager().bytes(), cap + cap / 4);
  }
  EXPECT_GT(sim.world().built_bytes(), 300U * sizeof(Chunk));
  EXPECT_EQ(count(sim, "stone"), 300 * 60);
}

TEST(Paging, AFocusAtTheWorldsEdgePausesNothingFurtherOutAndItsSaveOpens) {
  auto sim = std::make_unique<Engine>(empty_expanse(), with_swap());
  sim->pager().trim(0, false);
  edit(*sim, SetFocus{std::vector<Box>{}});
  edit(*sim, Fill{{{0, 9, 0}, {0, 9, 0}}, sim->world().materials().id("water")});
  for (int turn = 1; turn <= 4; ++turn) {
    edit(*sim, SetFocus{std::vector{Box::around({}, turn * chunk_edge)}});
    for (int tick = 0; tick < 8; ++tick) sim->step();
    for (const ColumnPos column : sim->world().focus().paused()) EXPECT_GE(std::min(column.x, column.z), -1);
    const std::uint64_t hash = sim->hash();
    sim = restored(*sim, with_swap());
    EXPECT_EQ(sim->hash(), hash);
  }
}

TEST(Paging, DiggingAtNothingAndAskingWhatIfLeaveNoMemoryBehind) {
  Engine sim(empty_expanse());
  const MaterialId stone = sim.world().materials().id("stone");
  edit(sim, Fill{{{}, {31, 3, 3}}, stone});
  const std::size_t before = sim.pager().bytes();
  const std::uint64_t hash = sim.hash();
  Place holes, stones;
  for (int i = 1; i <= 100; ++i) {
    holes.cells.push_back({{32 * i * i, 3, 0}, air});
    stones.cells.push_back({holes.cells.back().pos, stone});
  }
  edit(sim, holes);
  EXPECT_EQ(sim.what_if(stones).problems.size(), 99U) << "the first hangs from the wall";
  EXPECT_LT(sim.pager().bytes(), before + before / 2);
  EXPECT_EQ(sim.world().columns().size(), 1U);
  EXPECT_EQ(sim.hash(), hash);
  edit(sim, stones);
  EXPECT_EQ(figures(sim, {32, 3, 0}).generation, 1);
}

}  // namespace
}  // namespace cairn::sim
