#include <gmock/gmock.h>

#include "server/commands/census.hpp"
#include "server/formats/scene_file.hpp"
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
  sim::Simulation sim(load_scene(CAIRN_SOURCE_DIR "/examples/u-bend.toml"));
  while (sim.tick() < 200) sim.step();
  EXPECT_TRUE(sim.at_rest());
  for (const int x : {3, 44}) EXPECT_EQ(sim.world().at({x, 15, 3}).level, sim::full_level);
  for (const int x : {3, 44}) EXPECT_EQ(sim.world().at({x, 16, 3}).level, 0);
}

TEST(FluidExamples, LavaTurnsToStoneInTheSea) {
  sim::Simulation sim(load_scene(CAIRN_SOURCE_DIR "/examples/lava-meets-sea.toml"));
  while (sim.tick() < 200) sim.step();
  commands::Census census = commands::take_census(sim.world());
  EXPECT_GT(census.cells["stone"], 50U);
  EXPECT_GT(census.cells["steam"], 0U);
}

}  // namespace
}  // namespace cairn::formats
