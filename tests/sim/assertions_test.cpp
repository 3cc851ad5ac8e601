// Each breaks an invariant on purpose, to show that its assertion can fail.
#include "tests/sim/site.hpp"

namespace cairn::sim {
namespace {

class AssertionDeathTest : public testing::Test {
 protected:
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  World world{{{}, {127, 31, 31}}, test_materials()};
  Workers workers{1};
  Cell plank = test_materials().cell(id("plank"));
};

TEST_F(AssertionDeathTest, TwoTasksMayNotWriteToOneColumnEvenOnOneThread) {
  const std::array columns{&world.open_column({0, 0}), &world.open_column({1, 0})};
  for (int y = 0; y < 2; ++y) workers.for_each(2, [&](std::size_t i) { columns.at(i ^ y)->set(0, y, plank); });
  EXPECT_DEATH(workers.for_each(2, [&](std::size_t i) { columns[0]->set(static_cast<int>(i), 5, plank); }),
               "one task at most");
}

TEST_F(AssertionDeathTest, AColumnIsOpenedBeforeALoopAndWrittenBeforeItsChangesAreCollected) {
  EXPECT_DEATH(workers.for_each(2, [&](std::size_t) { world.set({}, plank); }), "opened before a parallel loop");
  Column& column = world.open_column({});
  world.collect_changes(workers);
  EXPECT_DEATH(column.set(0, 0, plank), "only between being opened");
}

TEST_F(AssertionDeathTest, NothingIsReadOrWrittenOutOfReach) {
  ColumnMap<char> reach;
  reach[{1, 0}] = 1;
  world.limit_reach(reach);
  world.set({40, 0, 0}, plank);
  EXPECT_DEATH(world.set({64, 0, 0}, plank), "within its reach");
  EXPECT_DEATH(std::ignore = world.at({31, 0, 0}), "within its reach");
}

TEST_F(AssertionDeathTest, ACellIsInTheWorldAndHasALevelOrAStateButNotBoth) {
  EXPECT_DEATH(world.set({0, 32, 0}, plank), "beyond the world");
  EXPECT_DEATH(world.set({}, {.material = id("plank"), .level = 1}), "a solid has no level");
  EXPECT_DEATH(world.set({}, {.material = id("sand"), .state = BlockState::loose}), "a solid has no level");
}

}  // namespace
}  // namespace cairn::sim
