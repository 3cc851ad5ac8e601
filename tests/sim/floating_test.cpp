// Bodies in liquid, with the built-in materials.
#include <random>

#include "tests/sim/memory_swap.hpp"
#include "tests/sim/stage.hpp"

namespace cairn::sim {
namespace {

/// Its surface is at 9.
Stage pond(const Climate& climate = {}, std::vector<MaterialSpec> specs = builtin_materials()) {
  return Stage({24, 20, 24}, climate, std::move(specs)).box({0, 1, 0}, {23, 8, 23}, "water");
}
constexpr int pond_units = 24 * 8 * 24 * full_level;

/// It weighs 455, and could displace 864.
Stage pond_with_hull() {
  std::vector<MaterialSpec> specs = builtin_materials();
  specs.push_back({.name = "plate", .weight = 1.25, .span = 64, .height = 4096});
  return pond({}, specs).box({6, 9, 6}, {17, 14, 17}, "plate").box({7, 10, 7}, {16, 14, 16}, "air");
}

double surface_of(const Engine& sim) {
  CellPos pos{0, 1, 0};
  while (sim.world().at(pos).level == full_level) ++pos.y;
  return pos.y + sim.world().at(pos).level / 255.0;
}

double draught_of(const Engine& sim) {
  const BodyReport body = bodies_of(sim).at(0);
  return surface_of(sim) - body.to_world({body.shape->centre.x, 0, body.shape->centre.z}).y;
}

TEST(Floating, WoodIceAndLeavesFloatAtTheirDraughtAndSleep) {
  for (const auto& [name, weight] : {std::pair("wood", 0.6), {"ice", 0.9}, {"leaves", 0.05}}) {
    const auto specs = with_changed("ice", [](MaterialSpec& ice) { ice.melts = {}, ice.temperature = {}; });
    Engine sim(pond({}, specs).box({8, 10, 8}, {15, 11, 15}, name).scene);
    EXPECT_EQ(of_kind(settle(sim), Event::Kind::splashed).size(), 1U) << name;
    EXPECT_NEAR(draught_of(sim), 2 * weight, 0.05) << name;
    EXPECT_EQ(volume(sim, "water"), pond_units);
    const std::uint64_t hash = sim.hash();
    sim.wake_everything();
    run(sim, 5);
    EXPECT_EQ(sim.hash(), hash);
  }
}

TEST(Floating, ARaftThatIsMovedAboutKeepsEveryBlockAndUnit) {
  Engine sim(pond().box({8, 9, 8}, {12, 10, 12}, "wood").add(Loosen{{{8, 9, 8}, {12, 10, 12}}}).scene);
  std::mt19937 random(2);
  for (int move = 0; move < 20; ++move) {
    run(sim, static_cast<int>(random() % 12));
    const auto part = [&] { return 5 + static_cast<double>(random() % 120) / 10; };
    const Edit order = MoveBody{bodies_of(sim).at(0).id, Vector3{part(), part(), part()}};
    EXPECT_NE(edit(sim, order).spawned.at(0), 0U);
    EXPECT_NEAR(bodies_of(sim).at(0).position.x, std::get<MoveBody>(order).to->x, 0.1);
    ASSERT_TRUE(balances(sim)) << move;
  }
  EXPECT_EQ(edit(sim, MoveBody{bodies_of(sim).at(0).id, Vector3{9, 0.5, 9}}).spawned.at(0), 0U);
  settle(sim);
  EXPECT_EQ(volume(sim, "water"), pond_units);
  EXPECT_EQ(bodies_of(sim).at(0).shape->blocks.size(), 50U);
}

TEST(Floating, SteelSinksRaisesThePondAndReturnsToTheCells) {
  Engine sim(pond().box({8, 10, 8}, {13, 13, 13}, "steel").scene);
  run(sim, 20);
  int highest = 0;
  for (const CellPos pos : where(sim, "water"))
    highest = std::max(highest, pos.y * full_level + sim.world().at(pos).level);
  EXPECT_GT(highest, 9.4 * full_level) << "a wave";
  settle(sim);
  EXPECT_EQ(extent(sim, "steel").low.y, 1);
  EXPECT_TRUE(bodies_of(sim).empty());
  EXPECT_NEAR(surface_of(sim), 9.25, 0.01);
}

TEST(Floating, WhatShattersInAFullAndSealedTankLosesNoLiquid) {
  Stage tank({20, 20, 20});
  tank.scene.seed = 0;
  tank.box({}, {19, 19, 19}, "bedrock").box({1, 1, 1}, {18, 18, 18}, "water").box({5, 1, 5}, {7, 2, 7}, "bedrock");
  Engine sim(tank.box({7, 12, 7}, {11, 15, 10}, "glass").scene);
  settle(sim);
  EXPECT_LT(where(sim, "glass").size(), 80U);
  EXPECT_EQ(volume(sim, "water"), (18 * 18 * 18 - 18 - 80) * full_level);
}

TEST(Floating, WoodThatIsSetFreeOnTheBedComesUp) {
  Engine sim(pond().cell({8, 1, 8}, "bedrock").box({7, 2, 7}, {9, 2, 9}, "wood").cell({8, 1, 8}, "water", 5).scene);
  settle(sim);
  EXPECT_NEAR(bodies_of(sim).at(0).position.y, 8.9, 0.05);
}

TEST(Floating, ALoadSinksARaftLowerWhetherDroppedBuiltOrPoured) {
  const auto draught_with = [](const Box& load, std::string_view material) {
    Engine sim(pond().box({8, 9, 8}, {15, 10, 15}, "wood").box(load.low, load.high, material, 200).scene);
    settle(sim, 6000);
    EXPECT_TRUE(balances(sim));
    return std::pair(draught_of(sim), bodies_of(sim).size());
  };
  const auto expect = [](std::pair<double, std::size_t> found, double weight, std::size_t bodies) {
    EXPECT_NEAR(found.first, 1.2 + weight / 64, 0.05);
    EXPECT_EQ(found.second, bodies);
  };
  expect(draught_with({{11, 11, 11}, {12, 11, 12}}, "stone"), 4 * 2.4, 2);
  expect(draught_with({{11, 10, 11}, {12, 10, 12}}, "steel"), 4 * 7.8, 1);
  expect(draught_with({{10, 10, 10}, {13, 10, 13}}, "sand"), 16 * 1.6, 1);
}

TEST(Floating, ARaftTakesManyEditsInOneTick) {
  Engine sim(pond().box({8, 9, 8}, {15, 10, 15}, "wood").scene);
  settle(sim);
  const Box raft = extent(sim, "wood");
  const MaterialId wood = sim.world().materials().id("wood");
  const auto deck = [&](int x, int z, int above = 0) {
    const CellPos pos{raft.low.x + x, raft.high.y + above, raft.low.z + z};
    return Box{pos, pos};
  };
  const std::vector<Edit> edits{Fill{deck(1, 1), air}, Fill{deck(1, 1), air},  Fill{deck(2, 5, 1), wood},
                                Fill{deck(4, 4), air}, Fill{deck(4, 4), wood}, Fill{deck(6, 2), air},
                                Fill{deck(6, 6), air}};
  sim.step(edits);
  ASSERT_EQ(bodies_of(sim).size(), 1U);
  EXPECT_EQ(bodies_of(sim)[0].shape->blocks.size(), 128U - 3 + 1);
  EXPECT_TRUE(balances(sim));
}

TEST(Floating, ABlockStaysLostWhenAnotherBodyTakesItsCellInTheSameTick) {
  for (const std::string_view material : {"air", "water"}) {
    Engine sim(pond().box({8, 9, 8}, {15, 10, 15}, "wood").scene);
    settle(sim);
    const Materials& materials = sim.world().materials();
    const CellPos corner = extent(sim, "wood").low;
    const std::vector<Edit> edits{Fill{{corner, corner}, materials.id(material)},
                                  Launch{{corner, corner}, materials.id("wood")}};
    sim.step(edits);
    EXPECT_EQ(bodies_of(sim).at(0).shape->blocks.size(), 127U) << material;
    run(sim, 100);
    EXPECT_TRUE(balances(sim)) << material;
  }
}

TEST(Floating, EditsAmongRaftsThatTouchKeepEveryBlock) {
  std::mt19937 random(1);
  const auto within = [&](int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); };
  for (int round = 0; round < 10; ++round) {
    Engine sim(pond().scene);
    const Materials& materials = sim.world().materials();
    const MaterialId wood = materials.id("wood");
    for (int tick = 0; tick < 40; ++tick) {
      std::vector<Edit> edits;
      for (int i = within(0, 4); i > 0; --i) {
        const CellPos low{within(8, 13), within(7, 9), within(8, 13)};
        const Box box{low, low + CellPos{within(0, 2), within(0, 1), within(0, 2)}};
        const std::array<Edit, 6> kinds{Launch{box, wood}, Fill{box, wood},
                                        Fill{box, air},    Fill{box, materials.id("water")},
                                        Loosen{box},       Explode{low, 1, 50}};
        edits.push_back(kinds[random() % kinds.size()]);
      }
      sim.step(edits);
    }
    run(sim, 40);
    EXPECT_TRUE(balances(sim)) << round;
  }
}

TEST(Floating, AHullHeavierThanWaterFloatsDryUntilItIsHoled) {
  Engine sim(pond_with_hull().scene);
  settle(sim, 6000);
  EXPECT_NEAR(draught_of(sim), 364 * 1.25 / 144, 0.1);
  const Box hull = extent(sim, "plate");
  Box{hull.low + CellPos{1, 1, 1}, hull.high - CellPos{1, 0, 1}}.for_each_cell(
      [&](CellPos pos) { ASSERT_EQ(name_at(sim, pos), "air"); });
  edit(sim, Fill{{hull.low + CellPos{4, 0, 4}, hull.low + CellPos{7, 0, 7}}, air});
  settle(sim, 12000);
  EXPECT_TRUE(bodies_of(sim).empty());
  EXPECT_EQ(extent(sim, "plate").low.y, 1);
  EXPECT_EQ(volume(sim, "water"), pond_units);
}

TEST(Floating, ARiverCarriesALogOverTheEdge) {
  Stage stage({48, 16, 7});
  stage.edges({Edge{Edge::Kind::open}}).box({0, 1, 0}, {0, 4, 6}, "spring").box({1, 1, 0}, {47, 3, 6}, "water");
  Engine sim(stage.box({10, 7, 3}, {12, 7, 3}, "wood", 100).scene);
  run(sim, 500);
  EXPECT_EQ(turnover(sim, "wood", "edges").removed, 3U);
  EXPECT_TRUE(balances(sim));
}

TEST(Floating, ARaftBurnsToTheWaterAndAFloeMelts) {
  Engine sim(pond()
                 .box({2, 9, 2}, {9, 11, 9}, "wood")
                 .box({14, 9, 14}, {19, 10, 19}, "ice")
                 .add(Ignite{{{0, 10, 0}, {12, 12, 12}}}, 100)
                 .scene);
  settle(sim, 20000);
  EXPECT_GT(turnover(sim, "wood", "fire").removed, 50U);
  EXPECT_GT(sim.holdings().cells[sim.world().materials().id("wood")], 20U);
  EXPECT_EQ(turnover(sim, "ice", "heat").removed, 72U);
  EXPECT_TRUE(balances(sim));
}

TEST(Floating, APlugFloatsInAShaftThatItFills) {
  Engine sim(Stage({3, 24, 3}).box({0, 1, 0}, {2, 10, 2}, "water").box({0, 12, 0}, {2, 14, 2}, "wood").scene);
  settle(sim);
  EXPECT_NEAR(bodies_of(sim).at(0).position.y, 11.5, 1.5);
  EXPECT_EQ(volume(sim, "water"), 90 * full_level);
}

TEST(Floating, WhatIsBetweenOilAndWaterInWeightFloatsWhereTheyMeet) {
  const auto specs = with_changed("wood", [](MaterialSpec& wood) { wood.weight = 0.9; });
  Engine sim(pond({}, specs).box({0, 9, 0}, {23, 14, 23}, "oil").box({10, 16, 10}, {13, 17, 13}, "wood").scene);
  run(sim, 1200);
  EXPECT_NEAR(bodies_of(sim).at(0).position.y, 9, 0.3);
}

TEST(Floating, ARaftRestsInAnEndlessWorldThatForgetsIt) {
  Scene scene{.bounds = {{-500'000, 0, 0}, {500'000, 63, 63}}, .seed = 1};
  scene.terrain = {.ground = 16, .hills = 1, .caves = false, .on_demand = true};
  const auto put = [&](const Box& box, std::string_view name) {
    scene.edits.push_back({0, Fill{box, scene.materials.id(name)}});
  };
  put({{400'000, 1, 8}, {400'019, 40, 27}}, "bedrock");
  put({{400'001, 36, 9}, {400'018, 40, 26}}, "air");
  put({{400'001, 36, 9}, {400'018, 39, 26}}, "water");
  put({{400'006, 43, 14}, {400'010, 43, 18}}, "wood");
  Engine kept(scene), forgetful(scene, {.swap = std::make_shared<MemorySwap>()});
  for (int tick = 0; tick < 100; ++tick) {
    if (tick % 10 == 0) forgetful.pager().trim(0, false);
    kept.step();
    forgetful.step();
    ASSERT_EQ(forgetful.hash(), kept.hash()) << tick;
  }
  settle(kept);
  EXPECT_NEAR(bodies_of(kept).at(0).position.y, 40, 0.1);
}

}  // namespace
}  // namespace cairn::sim
