#include "tests/sim/site.hpp"

namespace cairn::sim {
namespace {

/// The height of the water's surface over a spot, in units.
int head(const Engine& sim, int x, int z) {
  for (int y = sim.world().bounds().high.y; y >= 0; --y) {
    const Cell cell = sim.world().at({x, y, z});
    if (cell.material == id("water")) return y * full_level + cell.level;
  }
  return 0;
}

/// Two shafts, at x = 1 and x = 70, joined at the bottom. The first is full up to y = 22.
Scene u_bend() {
  return site({72, 40, 3}, {fill({0, 1, 0}, {71, 39, 2}, "rock"), fill({1, 2, 1}, {70, 2, 1}, "water"),
                            fill({1, 3, 1}, {1, 39, 1}, "air"), fill({70, 3, 1}, {70, 39, 1}, "air"),
                            fill({1, 3, 1}, {1, 22, 1}, "water")});
}

TEST(Pressure, LevelsAUBendGraduallyAndWithoutOvershoot) {
  Engine sim(u_bend());
  for (int before = head(sim, 70, 1); !sim.at_rest() && sim.tick() < 200; before = head(sim, 70, 1)) {
    sim.step();
    ASSERT_LE(head(sim, 70, 1) - before, full_level);
    ASSERT_LE(head(sim, 70, 1), head(sim, 1, 1));
  }
  EXPECT_TRUE(sim.at_rest());
  EXPECT_EQ(head(sim, 1, 1), 13 * full_level);
  EXPECT_EQ(head(sim, 70, 1), 13 * full_level);
}

TEST(Pressure, IsAPropertyOfTheLiquid) {
  Scene scene = u_bend();
  std::vector<MaterialSpec> specs;
  for (const MaterialId each : scene.materials.ids()) specs.emplace_back(scene.materials.spec(each)).pressure = false;
  scene.materials = Materials(specs);
  Engine sim(scene);
  settle(sim);
  EXPECT_EQ(head(sim, 70, 1), 3 * full_level);
}

TEST(Pressure, ABasinEndsFlatAndALakeStaysAtItsLip) {
  Engine sim(site({100, 16, 4}, {fill({10, 1, 0}, {10, 6, 3}, "rock"), fill({0, 1, 0}, {9, 14, 3}, "water")}));
  settle(sim, 1200);
  EXPECT_EQ(volume(sim, "water"), 10 * 14 * 4 * full_level);
  EXPECT_NEAR(head(sim, 2, 2), 7 * full_level, 3);
  for (int x = 11; x < 100; ++x) EXPECT_NEAR(head(sim, x, 1), head(sim, 99, 3), 1);
}

TEST(Pressure, ABucketAtTheShoreLeavesTheFarSideOfALakeAsleep) {
  Engine sim(site({320, 6, 64}, {fill({0, 1, 0}, {319, 2, 63}, "water")}));
  settle(sim);
  edit(sim, put({318, 3, 5}, "water"));
  while (!sim.at_rest() && sim.tick() < 300) {
    for (const ChunkLayers& change : sim.step().changed) ASSERT_GE(change.chunk.x, 8);
  }
  EXPECT_TRUE(sim.at_rest());
}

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
