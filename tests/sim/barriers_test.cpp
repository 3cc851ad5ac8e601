#include <random>

#include "tests/sim/stage.hpp"

namespace cairn::sim {
namespace {

constexpr int side = 12;
constexpr Box inside{{0, 1, 0}, {side - 1, side - 1, side - 1}};
constexpr CellPos middle{6, 6, 6};

/// Each is the normal of a wall through the middle, which is watertight and one cell thick.
constexpr std::array<CellPos, 7> slants{
    {{1, 0, 0}, {1, 0, -1}, {1, 1, 0}, {0, -1, 1}, {1, 1, 1}, {-1, 1, 1}, {1, -1, 1}}};

int beyond(CellPos slant, CellPos pos) {
  const auto [x, y, z] = pos - middle;
  return slant.x * x + slant.y * y + slant.z * z;
}

Stage divided(CellPos slant, std::string_view near, std::string_view wall, std::string_view far) {
  Stage stage({side, side, side});
  stage.scene.collapse = false;
  Place cells;
  inside.for_each_cell([&](CellPos pos) {
    const int depth = beyond(slant, pos);
    cells.cells.push_back({pos, stage.scene.materials.id(depth < 0 ? near : depth == 0 ? wall : far)});
  });
  return stage.add(cells);
}

int lost_beyond(const Engine& sim, CellPos slant, std::string_view name) {
  int lost = 0;
  inside.for_each_cell([&](CellPos pos) { lost += beyond(slant, pos) > 0 && name_at(sim, pos) != name ? 1 : 0; });
  return lost;
}

TEST(Barriers, AWallAtAnySlantStopsABlastThatCannotBreakIt) {
  for (const CellPos slant : slants) {
    for (const auto& [wall, force] : {std::pair{"bedrock", 100000}, {"steel", 19}}) {
      Engine sim(divided(slant, "air", wall, "glass").scene);
      edit(sim, Explode{middle - slant, 8, force});
      EXPECT_EQ(lost_beyond(sim, slant, "glass"), 0) << wall << " across " << slant;
    }
    Engine sim(divided(slant, "air", "steel", "glass").scene);
    edit(sim, Explode{middle - slant, 8, 200});
    EXPECT_GT(lost_beyond(sim, slant, "glass"), 20) << "a blast that breaks the wall goes on";
  }
}

TEST(Barriers, AWallAtAnySlantStopsAFire) {
  for (const CellPos slant : slants) {
    Engine sim(divided(slant, "wood", "stone", "wood").ignite(middle - slant - slant).scene);
    settle(sim, 20000);
    EXPECT_GT(turnover(sim, "wood", "fire").removed, 400U);
    EXPECT_EQ(lost_beyond(sim, slant, "wood"), 0) << slant;
  }
}

TEST(Barriers, AFlameGetsRoundACornerThatIsOpen) {
  Stage stage({8, 8, 8});
  stage.scene.collapse = false;
  for (int i = 0; i < 8; ++i) stage.cell({i, 1, 7 - i}, "leaves").cell({i, 2, 7 - i}, "leaves");
  Engine sim(stage.add(Ignite{{{0, 1, 6}, {1, 2, 7}}}, 1).scene);
  settle(sim, 20000);
  EXPECT_LT(count(sim, "leaves"), 12);
}

TEST(Radiance, GreatHeatLightsAcrossTwoCellsOfAirInEveryDirectionButNotThroughAWall) {
  // Across the borders of chunks.
  constexpr CellPos source{31, 31, 32};
  for (const CellPos face : faces) {
    for (const auto& [gap, between, catches] :
         {std::tuple{1, "air", true}, {2, "air", true}, {3, "air", false}, {2, "bedrock", false}}) {
      const auto at = [&](int steps) { return source + CellPos{steps * face.x, steps * face.y, steps * face.z}; };
      Stage stage({40, 40, 40}, {}, with_changed("furnace", [](MaterialSpec& spec) { spec.temperature = 1200; }));
      stage.scene.collapse = false;
      Engine sim(stage.cell(at(gap + 1), "leaves").cell(at(gap), between).cell(source, "furnace", 20).scene);
      run(sim, 300);
      EXPECT_EQ(count(sim, "leaves") == 0, catches) << gap << " of " << between << " toward " << face;
    }
  }
}

/// A moat along x, three deep, with banks one higher.
Stage moat() {
  return Stage({24, 10, 5})
      .box({0, 1, 0}, {23, 4, 4}, "bedrock")
      .box({0, 1, 1}, {23, 4, 3}, "air")
      .box({0, 1, 1}, {23, 3, 3}, "water");
}

TEST(Placing, ADoorThatClosesInAMoatSpillsNone) {
  Engine sim(moat().scene);
  edit(sim, Fill{{{12, 1, 1}, {12, 8, 3}}, sim.world().materials().id("wood")});
  settle(sim);
  EXPECT_EQ(volume(sim, "water"), 24 * 9 * full_level);
  EXPECT_EQ(extent(sim, "water"), (Box{{0, 1, 1}, {23, 4, 3}}));
  EXPECT_TRUE(balances(sim));
}

TEST(Placing, DiggingAndStartingEditsStillRemoveLiquid) {
  Engine sim(moat().box({0, 1, 1}, {0, 3, 3}, "stone").scene);
  EXPECT_EQ(volume(sim, "water"), 23 * 9 * full_level);
  edit(sim, Fill{{{12, 1, 1}, {12, 3, 3}}, air});
  EXPECT_EQ(volume(sim, "water"), 22 * 9 * full_level);
}

TEST(Placing, LiquidGoesAlongAPipeToTheAirButNotThroughItsWall) {
  for (const bool is_open : {true, false}) {
    Stage stage({600, 8, 3});
    stage.box({0, 1, 0}, {599, 2, 2}, "bedrock").box({1, 1, 1}, {598, 1, 1}, "water");
    if (is_open) stage.cell({598, 2, 1}, "air");
    Engine sim(stage.scene);
    edit(sim, Place{{{{1, 1, 1}, stage.scene.materials.id("stone")}}});
    EXPECT_EQ(volume(sim, "water"), (is_open ? 598 : 597) * full_level);
    EXPECT_EQ(extent(sim, "water").high.y, is_open ? 2 : 1);
    EXPECT_TRUE(balances(sim));
  }
}

TEST(Placing, UnderAnOpenSkyNoFluidIsEverLost) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    Stage stage({20, 40, 20});
    stage.scene.collapse = false;
    stage.box({0, 1, 0}, {19, 6, 19}, "water")
        .box({0, 7, 0}, {19, 8, 19}, "oil")
        .box({0, 9, 0}, {19, 9, 19}, "chokedamp");
    Engine sim(stage.edges(seed % 2 == 0 ? Edge::Kind::wrap : Edge::Kind::wall).scene);
    for (int round = 0; round < 12; ++round) {
      const CellPos low{below(16), 1 + below(9), below(16)};
      const MaterialId material = stage.scene.materials.id(round % 3 == 0 ? "sand" : "brick");
      const Box box{low, low + CellPos{below(3), below(4), below(3)}};
      edit(sim, round % 2 == 0 ? Edit(Fill{box, material})
                               : Edit(Place{{{box.low, material}, {box.high, material}, {box.low, material}}}));
      for (const auto& [name, layers] : {std::pair{"water", 6}, {"oil", 2}, {"chokedamp", 1}})
        ASSERT_EQ(volume(sim, name), 400 * layers * full_level) << name << ", seed " << seed << ", round " << round;
    }
    EXPECT_TRUE(balances(sim));
  }
}

}  // namespace
}  // namespace cairn::sim
