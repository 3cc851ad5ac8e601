// Rule tables, oozes and terrain, as designers write them.
#include <gmock/gmock.h>

#include "formats/loaders.hpp"
#include "formats/world/state_codec.hpp"
#include "server/observe/census.hpp"
#include "tests/server/program.hpp"

namespace cairn::formats {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

sim::Scene designed(const std::string& text, const std::string& world = "size = [64, 96, 64]") {
  return load_scene(test::Folder().write("scene.toml", "[world]\n" + world + "\n" + text));
}

const std::string sand_rule = "[[rule]]\nfrom = 'sand'\nto = 'air'\n";

TEST(SceneRules, TakeEachFormOfCountWaitAndThreshold) {
  const sim::Scene scene = designed(R"(
[quantity]
weights = { sand = 0.5 }
sources = { Lava = 1 }
[[rule]]
from = ["Sand", "stone"]
to = "air"
neighbourhood = "Extended"
plane = "xy"
count = { "water+oil" = [1, "5-3", "23+"], wood = 0 }
quantity = { at_least = 0.25, below = 0.5 }
wait = { ticks = 7, by_material = { stone = [30, 10] }, wind = 0.4 }
)");
  ASSERT_EQ(scene.rules.rules.size(), 2U);
  const sim::CellRule& rule = scene.rules.rules[1];
  EXPECT_EQ(rule.from, scene.materials.id("stone"));
  EXPECT_EQ(reach_of(rule.neighbourhood, rule.axes), (sim::CellPos{2, 2, 0}));
  EXPECT_THAT(rule.tests.at(0).materials, testing::ElementsAre(scene.materials.id("oil"), scene.materials.id("water")));
  EXPECT_EQ(rule.tests.at(0).allowed.to_ulong(), 0b111010U | 3U << 23);
  EXPECT_EQ(std::pair(rule.least_quantity, rule.most_quantity), std::pair(4096, 8191));
  const sim::Wait wait = rule.wait.value_or(sim::Wait{});
  EXPECT_EQ((std::array{wait.shortest, wait.longest, wait.wind}), (std::array{10, 30, 40}));
  EXPECT_EQ(scene.rules.rules[0].wait.value_or(sim::Wait{}).longest, 7);
}

TEST(DesignedScenes, FaultsAreNamed) {
  const std::string lazy = "[terrain]\non_demand = true\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {sand_rule + "count = { 'water+oyl' = 1 }", "did you mean 'oil'"},
      {sand_rule + "plane = 'xz'\ncount = { water = [9] }", "from 0 to 8"},
      {sand_rule + "count = { water = '3-' }", "such as"},
      {sand_rule + "neighbourhood = 'more'", "moore"},
      {sand_rule + "chance = 2", "chance"},
      {sand_rule + "wait = 0", "from 1 to 65535"},
      {sand_rule + "wait = { by_count = [1] }", "'count'"},
      {sand_rule + "wait = { by_material = { stone = 1 } }", "'sand'"},
      {sand_rule + "quantity = { at_least = 0.5 }", "no [quantity]"},
      {"[quantity]\nweights = {}\nsources = { air = 1 }", "air cannot"},
      {"[materials.blob]\nkind = 'solid'\nabsorbs = 'sand'", "not a liquid"},
      {"[[edit]]\nooze = [1, 1, 1]\nmaterial = 'stone'\nparticles = 5", "absorbs"},
      {"[terrain]\nground = 70\nhills = 20", "from 0 to 10"},
      {"[terrain]\nmap = \"pf\\np\"", "row 2"},
      {"[terrain]\nmap = ['pf', 'hl']", "a line for each row"},
      {"[terrain]\nbiomes = { lake = 0 }", "above 0"},
      {lazy + sand_rule, "untouched terrain"},
      {lazy + "[materials.stone]\nspan = 2", "'stone' is weaker"},
      {lazy + "[[reaction]]\nbetween = ['sand', 'water']\ninto = ['air', 'air']", "reacts with"},
      {"ambient = -5\n" + lazy, "'water' does not stay"},
      {"edges = 'void'\n" + lazy, "walls"}};
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { designed(bad.first); }, ThrowsMessage<InputError>(HasSubstr(bad.second))) << bad.first;
  }
  EXPECT_THAT([] { designed("[[rule]]\nfrom = 'air'\nto = 'sand'", "size = [1000000, 1, 1000000]"); },
              ThrowsMessage<InputError>(HasSubstr("all the air")));
  EXPECT_NO_THROW(designed(lazy + sand_rule + "count = { lava = '1+' }"));
}

/// Runs an example, and half way goes on from what would be written to disk.
struct Designed {
  Designed(const std::string& example, int ticks) {
    sim::Engine unbroken(load_scene(CAIRN_SOURCE_DIR "/examples/" + example + ".toml"));
    unbroken.run_to(ticks / 2);
    sim::Saved saved{formats::read_scene(formats::encode_setup(unbroken)),
                     formats::read_progress(formats::encode_progress(unbroken.progress()))};
    formats::encode_all_chunks(unbroken, [&](const formats::Chunks& chunks) {
      EXPECT_TRUE(formats::decode_chunks(chunks, unbroken.workers(), saved.chunks).empty());
    });
    sim = std::make_unique<sim::Engine>(std::move(saved));
    for (sim::Engine* each : {&unbroken, sim.get()}) each->run_to(ticks);
    EXPECT_EQ(sim->hash(), unbroken.hash()) << example;
    const server::Census census = server::take_census(*sim);
    EXPECT_TRUE(sim->ledger().balances(census.held)) << example;
    cells.insert(census.cells.begin(), census.cells.end());
  }
  [[nodiscard]] std::uint64_t removed(std::string_view name) const {
    return sim->ledger().of(sim->world().materials().id(name), "rules").removed;
  }
  [[nodiscard]] std::string name_at(sim::CellPos pos) const {
    return sim->world().materials().name(sim->world().at(pos).material);
  }

  std::unique_ptr<sim::Engine> sim;
  std::map<std::string, std::uint64_t> cells;
};

TEST(RuleExamples, TheGunComesRoundAgainAndHasFiredAGlider) {
  const Designed start("life", 0), later("life", 30);
  int gliding = 0;
  sim::Box{{0, 0, 0}, {60, 0, 60}}.for_each_cell([&](sim::CellPos pos) {
    EXPECT_TRUE(start.name_at(pos) == "air" || later.name_at(pos) == "cell");
    gliding += start.name_at(pos) != later.name_at(pos) ? 1 : 0;
  });
  EXPECT_EQ(gliding, 5);
}

TEST(RuleExamples, EachGoesThroughAllOfItsStates) {
  const Designed prairie("prairie", 120);
  EXPECT_EQ(prairie.name_at({45, 0, 55}), "charcoal");
  EXPECT_EQ(prairie.name_at({2, 0, 50}), "grass") << "it is upwind";
  EXPECT_GT(Designed("prairie", 700).removed("charcoal"), 1000U);
  const Designed woodland("woodland", 900);
  for (const char* name : {"sapling", "oak", "pine", "snag"}) EXPECT_GT(woodland.removed(name), 50U) << name;
  const Designed disease("disease", 500);
  EXPECT_GT(disease.cells.at("immune"), 1000U);
  EXPECT_EQ(disease.name_at({62, 0, 20}), "healthy") << "the clinic shelters it";
  const Designed roads("roads", 1500);
  for (const char* name : {"field", "road", "ruin"}) EXPECT_GT(roads.removed(name), 1000U) << name;
  const Designed mood("mood", 400);
  for (const char* name : {"calm", "cheering", "tired"}) EXPECT_GT(mood.removed(name), 200U) << name;
}

TEST(OozeExample, ItReachesTheLastWallAndHasEatenThePuddle) {
  const Designed ooze("ooze", 160);
  EXPECT_EQ(place_of(ooze.sim->objects().at(0)).low.x, 83);
  EXPECT_EQ(ooze.cells.at("ooze"), 160U + 54U);
}

TEST(TerrainExamples, TheValleyHasEveryMaterialAndTheEndlessWorldCostsNothing) {
  const Designed valley("valley", 20);
  EXPECT_EQ(valley.cells.size(), 7U);
  EXPECT_TRUE(valley.sim->at_rest());
  const Designed endless("endless", 20);
  EXPECT_EQ(endless.sim->world().store().bytes(), 0U);
  EXPECT_EQ(endless.name_at({500000, 0, -500000}), "bedrock");
}

}  // namespace
}  // namespace cairn::formats
