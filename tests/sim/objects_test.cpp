// The table of objects and the saving of state, with a second kind that only these tests have.
#include "sim/oozes/ooze.hpp"
#include "sim/tick/object_system.hpp"
#include "tests/sim/site.hpp"

namespace cairn::sim {
namespace {

struct Buoy {
  static constexpr std::string_view name = "buoy";
  static constexpr std::size_t most = 2;

  CellPos pos;
  std::map<CellPos, std::uint8_t> moorings{};

  static void fields(auto& self, auto& archive) { archive(self.pos, self.moorings); }
  [[nodiscard]] bool fits(const World& world) const { return world.bounds().contains(pos); }
  [[nodiscard]] std::uint64_t hash(std::uint64_t so_far) const {
    return combine(combine(so_far, pos), moorings.size());
  }
  [[nodiscard]] OozeReport report(ObjectId id) const { return {.id = id, .head = pos}; }
};

struct Buoys final : ObjectSystem<Buoy> {
  using ObjectSystem::ObjectSystem;
  void step(const Tick&) override {}
};

class Objects : public testing::Test {
 protected:
  static ObjectTable empty_table() {
    ObjectTable made;
    made.declare<Ooze>();
    made.declare<Buoy>();
    return made;
  }

  World world{{{}, {127, 31, 31}}, Materials([] {
                std::vector<MaterialSpec> specs = builtin_materials();
                specs.push_back({.name = "zooid", .absorbs = "oil"});
                return specs;
              }())};
  Ooze ooze{world.materials().id("zooid"), {1, 2, 3}, {1, 0, 0}, {{1, 2, 3}}, 300};
  Buoy buoy{{4, 5, 6}, {{{7, 8, 9}, 200}}};
  ObjectTable table = empty_table();
};

TEST_F(Objects, KindsShareOneSeriesOfIdsAndEachHasItsOwnLimit) {
  EXPECT_EQ(table.hash(7), 7U);
  for (int i = 0; i < 3; ++i) {
    table.add(buoy);
    table.add(ooze);
  }
  std::vector<ObjectId> ids;
  std::ranges::transform(table.report(), std::back_inserter(ids), id_of);
  EXPECT_EQ(ids, (std::vector<ObjectId>{1, 3, 2, 4, 5}));
  table.rows<Buoy>().erase(3);
  table.add(buoy);
  EXPECT_TRUE(table.rows<Buoy>().contains(6));
}

TEST_F(Objects, AreRestoredAsTheyWereSaved) {
  table.add(ooze);
  table.add(buoy);
  ObjectTable again = empty_table();
  again.restore(table.save(), world);
  EXPECT_EQ(again.report(), table.report());
  EXPECT_EQ(again.rows<Buoy>().at(2).object.moorings, buoy.moorings);
  EXPECT_EQ(again.hash(0), table.hash(0));
  again.rows<Buoy>().at(2).object.pos.y += 1;
  EXPECT_NE(again.hash(0), table.hash(0));
}

TEST_F(Objects, ThatDoNotFitAreRefused) {
  const SavedState sound{4, 5, 6, 1, 7, 8, 9, 200};
  const std::vector<std::vector<SavedObject>> unsound{
      {{"kite", 1, sound}},
      {{"buoy", 0, sound}},
      {{"buoy", 4, sound}},
      {{"buoy", 1, sound}, {"buoy", 1, sound}},
      {{"buoy", 1, sound}, {"buoy", 2, sound}, {"buoy", 3, sound}},
      {{"buoy", 1, {4, 500, 6, 0}}},
      {{"buoy", 1, {4, 5}}},
      {{"buoy", 1, {4, 5, 6, 0, 0}}},
      {{"buoy", 1, {4, 5, 6, 1, 7, 8, 9, 256}}},
      {{"buoy", 1, {4, 5, 6, INT64_MAX}}},
      {{"buoy", 1, {4, 5, 6, -1}}},
  };
  EXPECT_NO_THROW(empty_table().restore({{{"buoy", 1, sound}}, 3}, world));
  for (const auto& objects : unsound)
    EXPECT_THROW(empty_table().restore({objects, 3}, world), std::invalid_argument) << &objects - unsound.data();
}

TEST_F(Objects, SleepUntilSomethingChangesWhereTheyLook) {
  ObjectTable own;
  Buoys system(own);
  own.add(buoy);
  EXPECT_FALSE(system.at_rest());
  own.rows<Buoy>().at(1).asleep_in = Box::around(buoy.pos, 3);
  system.notice(world, as_if_changed(world.bounds(), std::array{ColumnPos{2, 0}}));
  EXPECT_TRUE(system.at_rest());
  system.notice(world, as_if_changed(world.bounds(), std::array{ColumnPos{0, 0}}));
  EXPECT_FALSE(system.at_rest());
}

TEST(SavedSystems, ABodyWhoseStandInsWereLostWithTheirChunkIsForgotten) {
  Engine whole(site({8, 16, 8}, {fill({0, 1, 0}, {7, 6, 7}, "water"), put({3, 5, 3}, "plank")}));
  run(whole, 3);
  ASSERT_EQ(bodies_of(whole).size(), 1U);
  Engine salvaged(Saved{whole.scene(), whole.progress()});
  salvaged.step();
  EXPECT_TRUE(salvaged.objects().empty());
}

TEST(SavedSystems, ABodyWithAnyNumberDamagedIsRefusedOrRunsSafely) {
  Engine whole(site({8, 16, 8}, {fill({0, 1, 0}, {7, 6, 7}, "water"), fill({3, 5, 3}, {4, 5, 3}, "plank")}));
  run(whole, 3);
  int refused = 0;
  for (std::size_t i = 0; i < whole.progress().objects.objects.at(0).state.size(); ++i) {
    for (const std::int64_t wrong : {std::int64_t{-1}, std::int64_t{300}, std::bit_cast<std::int64_t>(1e7)}) {
      Saved saved{whole.scene(), whole.progress(), whole.world().diffs(whole.world().filled_chunks(), whole.workers())};
      saved.progress.objects.objects[0].state[i] = wrong;
      try {
        Engine loaded(std::move(saved));
        run(loaded, 2);
      } catch (const std::invalid_argument&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 80);
}

TEST(SavedSystems, ThatAreUnknownOrDoNotFitAreRefused) {
  const auto load = [](const char* name, SavedState state) {
    return Engine(Saved{site({8, 8, 8}), {.systems = {{name, std::move(state)}}}}).at_rest();
  };
  EXPECT_FALSE(load("bodies", {1, 1, 1, 1, 5, 0, 0, 1}));
  EXPECT_THROW(load("bodies", {1, 1, 99, 1, 5, 0, 0, 1}), std::invalid_argument);
  EXPECT_THROW(load("flow", {1}), std::invalid_argument);
  EXPECT_THROW(load("weather", {1}), std::invalid_argument);
}

}  // namespace
}  // namespace cairn::sim
