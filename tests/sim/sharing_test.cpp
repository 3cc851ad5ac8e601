// Lists and loops take other paths once they are long enough to be shared among threads.
#include <map>
#include <random>

#include "tests/sim/stage.hpp"

namespace cairn::sim {
namespace {

TEST(WakeList, MergesAlikeWhetherItsChunksAreCloseOrFarApart) {
  std::mt19937 random(1);
  for (int round = 0; round < 8; ++round) {
    const unsigned spread = std::array{1U, 5U, 20U, 500'000U}.at(round / 2);
    const int reach = round % 2;
    const auto anywhere = [&](unsigned range) {
      return static_cast<int>(random() % range) - static_cast<int>(range / 2);
    };
    WakeList list;
    std::map<ChunkPos, LayerMask> expected;
    for (int i = 0; i < 300; ++i) {
      const ChunkPos chunk{anywhere(spread), anywhere(3), anywhere(spread)};
      const LayerMask layers = bit(i % chunk_edge);
      list.add(chunk, layers);
      for_each_column_around(chunk.column(), reach, [&](ColumnPos near) {
        expected[{near.x, chunk.y, near.z}] |= layers;
      });
    }
    std::vector<std::pair<const ChunkPos, LayerMask>> taken;
    for (const auto& [chunk, layers] : list.take(reach)) taken.emplace_back(chunk, layers);
    EXPECT_TRUE(std::ranges::equal(taken, expected)) << spread;
    EXPECT_TRUE(list.empty());
  }
}

TEST(WideWorld, FloodsAndBurnsAlikeOnAnyNumberOfThreads) {
  constexpr int last = 12 * chunk_edge - 1;
  Stage stage({last + 1, 6, last + 1});
  stage.box({0, 1, 0}, {last, 1, last}, "water");
  for (int corner = 0; corner < 11 * 11; ++corner) {
    const CellPos at{corner % 11 * chunk_edge + 30, 1, corner / 11 * chunk_edge + 30};
    stage.box(at, at + CellPos{3, 3, 3}, "wood").ignite(at + CellPos{1, 3, 1});
    stage.cell(at + CellPos{-9, 2, 1}, corner % 2 == 0 ? "spring" : "sand");
  }
  Engine alone(stage.scene), shared(stage.scene, {.threads = 5});
  for (int tick = 0; tick < 9; ++tick) {
    ASSERT_EQ(shared.step().changed_cells, alone.step().changed_cells) << "tick " << tick;
    ASSERT_EQ(shared.hash(), alone.hash()) << "tick " << tick;
  }
  EXPECT_GT(turnover(shared, "water", "springs").added, 0U);
  EXPECT_TRUE(balances(shared));
}

}  // namespace
}  // namespace cairn::sim
