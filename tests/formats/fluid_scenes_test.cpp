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

TEST(FluidExamples, TheUBendLevels) {
  sim::Engine sim(load_scene(CAIRN_SOURCE_DIR "/examples/u-bend.toml"));
  while (sim.tick() < 200) sim.step();
  EXPECT_TRUE(sim.at_rest());
  for (const int x : {3, 44}) EXPECT_EQ(sim.world().at({x, 15, 3}).level, sim::full_level);
  for (const int x : {3, 44}) EXPECT_EQ(sim.world().at({x, 16, 3}).level, 0);
}

struct Played {
  Played(const std::string& example, std::uint64_t most_ticks)
      : sim(load_scene(CAIRN_SOURCE_DIR "/examples/" + example + ".toml")) {
    EXPECT_TRUE(sim.problems().empty());
    while (sim.tick() < most_ticks && !sim.at_rest()) sim.step();
    census = server::take_census(sim.world());
    EXPECT_TRUE(sim.ledger().balances(census.held));
  }
  [[nodiscard]] sim::Turnover turnover(std::string_view name, const sim::Cause& cause) const {
    return sim.ledger().of(sim.world().materials().id(name), cause);
  }

  sim::Engine sim;
  server::Census census;
};

TEST(FluidExamples, TheDamBreaksAndKeepsItsWater) {
  Played dam("dam-break", 1000);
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
