#include "sim/liquids/liquid_body.hpp"

#include <gtest/gtest.h>

#include <random>

namespace cairn::sim {
namespace {

/// Its heads are from 1 to `spread`, and the first two are at those ends.
Pool random_pool(std::mt19937& random, int surfaces, int spread) {
  const auto reach = [&] { return static_cast<std::uint8_t>(spread <= 2 ? full_level : random() % (full_level + 1)); };
  Pool pool;
  for (int i = 0; i < surfaces; ++i) {
    const int head = i < 2 ? 1 + i * (spread - 1) : 1 + static_cast<int>(random() % spread);
    pool.surfaces.push_back({head, 0, {reach(), reach()}});
  }
  for (const Move move : moves) pool.summary[move] = summary_of(pool.surfaces, move);
  return pool;
}

std::int64_t units_of_each_surface(const std::vector<Pool>& pools, std::int32_t mark, Move move) {
  std::int64_t units = 0;
  for (const Pool& pool : pools) {
    for (const Surface& surface : pool.surfaces) units += surface.units_to(mark, move);
  }
  return units;
}

TEST(LiquidBody, UnitsByMarkAreTheSumOverItsSurfaces) {
  struct Shape {
    int pools, surfaces, spread;
  };
  std::mt19937 random(1);
  Workers workers(2);
  for (const Shape shape : {Shape{1, 3, 5000}, {4, 20, 5000}, {1, 400, 900}, {70, 5, 600}, {40, 30, 2}}) {
    std::vector<Pool> pools(shape.pools);
    LiquidBody body;
    for (Pool& pool : pools) {
      pool = random_pool(random, shape.surfaces, shape.spread);
      body.push_back({{}, &pool, 0});
    }
    for (const Move move : moves) {
      const std::int32_t first = move == rise ? 1 : -shape.spread, last = first + shape.spread + full_level / 2;
      const UnitsByMark units(body, move, first, last, workers);
      for (std::int32_t mark = first; mark <= last; ++mark) {
        ASSERT_EQ(units.at(mark), units_of_each_surface(pools, mark, move))
            << shape.pools << " pools, spread " << shape.spread << ", mark " << mark;
      }
    }
  }
}

}  // namespace
}  // namespace cairn::sim
