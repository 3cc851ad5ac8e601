#include "tests/sim/site.hpp"

namespace cairn::sim {
namespace {

Scene reacting(Odds chance, const std::vector<Edit>& edits) {
  Scene scene = site({40, 40, 8}, edits);
  scene.reactions = {{{id("iron"), id("water")}, {id("rock"), id("oil")}, chance}};
  return scene;
}

TEST(Reactions, UseOneCellOfEachAcrossAnyChunkBorder) {
  for (const CellPos face : faces) {
    for (const CellPos pos : {CellPos{31, 31, 4}, CellPos{32, 32, 4}}) {
      Engine sim(reacting(certain / 50, {fill({28, 1, 1}, {35, 35, 7}, "rock"), put(pos, "iron")}));
      settle(sim);
      edit(sim, put(pos + face, "water"));
      settle(sim);
      EXPECT_EQ(name_at(sim, pos), "rock");
      EXPECT_EQ(name_at(sim, pos + face), "oil");
    }
  }
}

TEST(Reactions, ACellReactsOnceHoweverManyTouchIt) {
  Engine sim(reacting(certain, {fill({4, 1, 2}, {8, 5, 6}, "iron"), put({6, 3, 4}, "water")}));
  settle(sim);
  EXPECT_EQ(count(sim, "iron"), 5 * 5 * 5 - 2);
  EXPECT_EQ(volume(sim, "oil"), full_level);
}

}  // namespace
}  // namespace cairn::sim
