#include <gmock/gmock.h>

#include "formats/loaders.hpp"
#include "server/observe/census.hpp"
#include "tests/server/program.hpp"

namespace cairn::formats {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

sim::Scene with_reaction(const std::string& keys) {
  return load_scene(test::Folder().write("scene.toml", "[world]\nsize = [8, 8, 8]\n[[reaction]]\n" + keys));
}

TEST(SceneReactions, AddToTheBuiltInOnesOrReplaceThem) {
  const sim::Scene added = with_reaction("between = ['air', 'Lava']\ninto = ['smoke', 'stone']\nchance = 0.25");
  ASSERT_EQ(added.reactions.size(), 2U);
  EXPECT_EQ(added.reactions[1].between, (std::array{added.materials.id("lava"), sim::air}));
  EXPECT_EQ(added.reactions[1].into, (std::array{added.materials.id("stone"), added.materials.id("smoke")}));
  EXPECT_EQ(added.reactions[1].chance, sim::certain / 4);
  EXPECT_EQ(with_reaction("between = ['water', 'lava']\ninto = ['air', 'glass']").reactions.size(), 1U);
}

TEST(SceneReactions, FaultsAreNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"between = ['lava']\ninto = ['air', 'air']", "two material names"},
      {"between = ['air', 'air']\ninto = ['sand', 'air']", "besides air"},
      {"between = ['lava', 'watr']\ninto = ['air', 'air']", "water"},
      {"between = ['lava', 'oil']\ninto = ['air', 'air']\nchance = nan", "chance"}};
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { with_reaction(bad.first); }, ThrowsMessage<InputError>(HasSubstr(bad.second)));
  }
}

struct Played {
  Played(const std::string& example, std::uint64_t most_ticks)
      : sim(load_scene(CAIRN_SOURCE_DIR "/examples/" + example + ".toml")) {
    EXPECT_TRUE(sim.problems().empty());
    play_to(most_ticks);
  }
  void play_to(std::uint64_t most_ticks) {
    while (sim.tick() < most_ticks && !sim.at_rest()) sim.step();
    census = server::take_census(sim);
    EXPECT_TRUE(sim.ledger().balances(census.held));
  }
  /// The water between two heights, both included, in cells.
  [[nodiscard]] double water(int x, int z, int bottom, int top) const {
    const sim::MaterialId id = sim.world().materials().id("water");
    double units = 0;
    for (int y = bottom; y <= top; ++y) {
      const auto cell = sim.world().at({x, y, z});
      if (cell.material == id) units += cell.level;
    }
    return units / sim::full_level;
  }
  [[nodiscard]] sim::Turnover turnover(std::string_view name, const sim::Cause& cause) const {
    return sim.ledger().of(sim.world().materials().id(name), cause);
  }

  sim::Engine sim;
  server::Census census;
};

TEST(FluidExamples, TheUBendSwingsAndLevels) {
  Played bend("u-bend", 110);
  EXPECT_GT(bend.water(44, 3, 1, 28), bend.water(3, 3, 1, 28) + 10);
  bend.play_to(2000);
  EXPECT_TRUE(bend.sim.at_rest());
  for (const int x : {3, 44}) EXPECT_NEAR(bend.water(x, 3, 1, 28), 15, 0.02);
}

TEST(FluidExamples, TheLockFillsAndEmptiesBeforeItsGatesOpen) {
  Played lock("canal-lock", 19);
  const auto chamber = [&] { return lock.water(25, 5, 4, 15); };
  EXPECT_NEAR(chamber(), 3, 0.02);
  lock.play_to(499);
  EXPECT_NEAR(chamber(), 8, 0.3);
  lock.play_to(1199);
  EXPECT_NEAR(chamber(), 3, 0.3);
}

TEST(FluidExamples, TheFountainPlaysUntilItsTowerIsEmpty) {
  Played fountain("fountain", 200);
  const auto over_the_basin = [&](int bottom) {
    double cells = 0;
    for (int x = 18; x <= 36; ++x) {
      for (int z = 1; z <= 19; ++z) cells += fountain.water(x, z, bottom, 29);
    }
    return cells;
  };
  EXPECT_GT(over_the_basin(16), 1);
  EXPECT_EQ(over_the_basin(27), 0);  // The level in the tank.
  fountain.play_to(1000);
  EXPECT_EQ(over_the_basin(10), 0);
  EXPECT_GT(over_the_basin(4), 500);
  EXPECT_LT(fountain.water(4, 7, 23, 28), 0.25);
}

TEST(FluidExamples, TheWaveRunsUpTheBeachAndTheSandDries) {
  Played beach("beach", 40);
  const auto on_the_sand = [&] { return beach.water(52, 20, 7, 15); };
  EXPECT_EQ(on_the_sand(), 0);
  beach.play_to(120);
  EXPECT_GT(on_the_sand(), 0.25);
  beach.play_to(2500);
  EXPECT_TRUE(beach.sim.at_rest());
  EXPECT_EQ(on_the_sand(), 0);
  EXPECT_GT(beach.turnover("water", "soaking").removed, 2000U);
}

TEST(FluidExamples, TheDamBreaksAndKeepsItsWater) {
  Played dam("dam-break", 4000);
  EXPECT_TRUE(dam.sim.at_rest());
  EXPECT_GT(dam.census.cells["rubble"], 100U);
  EXPECT_EQ(dam.census.volume["water"], dam.turnover("water", "start").added - dam.turnover("water", "start").removed);
}

TEST(FluidExamples, TheVolcanoMakesStoneAndSteamInTheSea) {
  const Played volcano("volcano", 600);
  EXPECT_GT(volcano.turnover("stone", "reactions").added, 5U);
  EXPECT_GT(volcano.turnover("steam", "reactions").added, 0U);
}

TEST(FluidExamples, TheForestAndTheOilBurnOut) {
  Played forest("forest-fire", 4000), slick("oil-fire", 4000);
  EXPECT_TRUE(forest.sim.at_rest() && slick.sim.at_rest());
  EXPECT_LT(forest.census.cells["leaves"], forest.turnover("leaves", "fire").removed / 10);
  EXPECT_LT(slick.census.volume["oil"], sim::full_level);  // A trace may lie out of reach of the flames.
}

TEST(FluidExamples, TheRiverRunsAndThePondFreezes) {
  EXPECT_GT(Played("river", 400).turnover("water", "edges").removed, 0U);
  EXPECT_GT(Played("winter", 1000).census.cells["ice"], 500U);
}

sim::Scene with_world(const std::string& keys) {
  return load_scene(test::Folder().write("scene.toml", "[world]\nsize = [8, 8, 8]\n" + keys));
}

TEST(SceneWorld, GivesEdgesClimateAndWind) {
  using enum sim::Edge::Kind;
  const sim::Scene scene = with_world(
      "edges = { west = 'Void', east = { material = 'water', top = 3 }, north = 'wrap', south = 'wrap' }\n"
      "ambient = -5\nfire_speed = 2\nwind = [0.5, -1]\nsettle = 9\n[materials.lava]\nfreezes_at = false");
  const sim::MaterialId water = scene.materials.id("water");
  EXPECT_EQ(scene.edges, (sim::Edges{sim::Edge{open, water, 3}, sim::Edge{wrap}, sim::Edge{open}, sim::Edge{wrap}}));
  EXPECT_EQ(scene.materials[water].colder.point, 5 * sim::heat_per_degree);
  EXPECT_EQ(scene.materials[scene.materials.id("wood")].burn_ticks, 40);
  EXPECT_EQ(scene.materials[scene.materials.id("lava")].colder.point, INT16_MIN);
  EXPECT_EQ(scene.settle, 9U);
  EXPECT_EQ(sim::Engine(scene).world().wind(), (sim::Wind{50, -100}));
}

TEST(SceneWorld, ASceneMayUseABuiltInNameForAnotherKindOfThing) {
  const sim::Scene scene = with_world("[materials.boulder]\nkind = 'solid'\n[materials.ice]\nkind = 'liquid'");
  EXPECT_TRUE(sim::is_solid(scene.materials.id("boulder")));
  EXPECT_TRUE(scene.materials.is_liquid(scene.materials.id("ice")));
}

TEST(SceneWorld, FaultsAreNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"edges = { east = 'wrap' }", "west must wrap too"},
      {"edges = 'watr'", "did you mean 'water'"},
      {"edges = { material = 'water', top = 8 }", "from 0 to 7"},
      {"wind = [1, 0, 0]", "two numbers"},
      {"wind = [nan, 0]", "from -1 to 1"},
      {"fire_speed = 0", "from 0.01 to 16"},
      {"settle = 1_000_000", "settle"},
      {"[materials.steel]\nmelts_at = 1500", "also needs melts_into"},
      {"[materials.water]\nmelts_at = 5", "not for a liquid"},
      {"[materials.steel]\nmelts_at = 1500\nmelts_into = 'lva'", "did you mean 'lava'"},
      {"[materials.steel]\nkeeps_temperature = true", "needs a temperature"}};
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { with_world(bad.first); }, ThrowsMessage<InputError>(HasSubstr(bad.second)));
  }
  const auto endless_sea = [] {
    load_scene(test::Folder().write("s.toml", "[world]\nsize = [99999, 8, 99999]\nedges = 'water'"));
  };
  EXPECT_THAT(endless_sea, ThrowsMessage<InputError>(HasSubstr("could fill the world")));
}

}  // namespace
}  // namespace cairn::formats
