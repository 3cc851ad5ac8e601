// How liquids come to rest, and meet one another, gases and the ground.
#include "tests/sim/waters.hpp"

namespace cairn::sim {
namespace {

TEST(Rest, ABasinEndsFlatAndALakeStaysAtItsLip) {
  Engine sim(Stage({160, 16, 4}).box({10, 1, 0}, {10, 6, 3}, "bedrock").box({0, 1, 0}, {9, 14, 3}, "water").scene);
  settle(sim, 6000);
  EXPECT_EQ(cells_of_water(sim), 10 * 14 * 4);
  EXPECT_NEAR(surface(sim, 2, 2), 7 * full_level, 40);
  for (int x = 11; x < 160; ++x) EXPECT_NEAR(surface(sim, x, 1), surface(sim, 159, 3), 2);
}

TEST(Rest, ABucketStirsNoMoreOfALargeSeaThanOfASmallOne) {
  std::vector<std::size_t> work;
  for (const int width : {384, 1024}) {
    Engine sim(Stage({width, 6, 256}).box({0, 1, 0}, {width - 1, 3, 255}, "water").scene);
    run(sim, 80);
    work.push_back(edit(sim, Fill{{{128, 4, 128}, {128, 4, 128}}, sim.world().materials().id("water")}).stirred.size());
    while (!sim.at_rest() && sim.tick() < 500) work.back() += sim.step().stirred.size();
    EXPECT_TRUE(sim.at_rest());
    EXPECT_LE(sim.world().at({128, 4, 128}).level, 1);
    EXPECT_EQ(cells_in(sim, {{96, 4, 96}, {160, 5, 160}}), 1);
  }
  EXPECT_EQ(work[0], work[1]);
}

TEST(Rest, ADeepLakeCalms) {
  Engine sim(Stage({16, 70, 16}).box({0, 1, 0}, {15, 60, 15}, "water").box({2, 61, 3}, {7, 64, 10}, "water").scene);
  settle(sim, 5000);
  EXPECT_LE(unevenness(sim), 1);
}

TEST(Spill, EndsAsAPuddleWithEdgesOnStoneAndSoaksIntoSoil) {
  for (const std::string_view ground : {"stone", "dirt", "sand"}) {
    Engine sim(Stage({40, 6, 40}).box({0, 1, 0}, {39, 1, 39}, ground).cell({20, 2, 20}, "water").scene);
    settle(sim);
    EXPECT_TRUE(balances(sim));
    EXPECT_EQ(turnover(sim, "water", "soaking").removed, ground == "stone" ? 0U : full_level);
    EXPECT_LT(count(sim, "water"), 80);
  }
}

TEST(Spill, InAHollowOfSoilStays) {
  Engine sim(Stage({8, 6, 8})
                 .box({0, 1, 0}, {7, 2, 7}, "dirt")
                 .box({2, 2, 2}, {4, 2, 4}, "air")
                 .cell({3, 2, 3}, "water")
                 .scene);
  settle(sim);
  EXPECT_EQ(cells_of_water(sim), 1);
}

TEST(Viscosity, SlowsALiquidAndThickensItsEdge) {
  std::vector<int> reaches, extents;
  for (const char* liquid : {"water", "oil", "syrup"}) {
    std::vector<MaterialSpec> specs = builtin_materials();
    specs.push_back({.name = "syrup", .kind = Kind::liquid, .viscosity = 16});
    Engine sim(Stage({300, 6, 1}, {}, specs).box({0, 1, 0}, {1, 2, 0}, liquid).scene);
    run(sim, 60);
    reaches.push_back(extent(sim, liquid).high.x);
    settle(sim, 30000);
    extents.push_back(extent(sim, liquid).high.x);
  }
  for (const auto& found : {reaches, extents})
    EXPECT_TRUE(found[0] > found[1] && found[1] > found[2] && found[2] > 2) << testing::PrintToString(found);
}

TEST(Pressure, IsAPropertyOfTheLiquid) {
  Engine sim(u_bend({}, with_changed("water", [](MaterialSpec& spec) { spec.pressure = false; })).scene);
  settle(sim);
  EXPECT_EQ(surface(sim, 39, 0), 5 * full_level);
}

TEST(Layers, OilPressesDownTheWaterUnderIt) {
  Engine sim(u_bend().box({0, 11, 0}, {1, 15, 1}, "oil").scene);
  settle(sim);
  EXPECT_NEAR(surface(sim, 39, 0) - surface(sim, 0, 0), 0.8 * 5 * full_level, 2);
}

TEST(Layers, OilSpreadsOverAPondAndEndsOnTop) {
  Engine sim(Stage({40, 12, 12}).box({0, 1, 0}, {39, 3, 11}, "water").box({0, 1, 0}, {9, 4, 11}, "oil").scene);
  settle(sim, 8000);
  for (const auto& [spot, depth] : depths(sim, "oil")) ASSERT_NEAR(depth, 1, 0.05);
  EXPECT_LT(extent(sim, "water").high.y, extent(sim, "oil").low.y);
  EXPECT_TRUE(balances(sim));
}

TEST(Layers, ASlickOnAPondOfWholeCellsEndsFlat) {
  Engine sim(Stage({16, 12, 16}).box({0, 1, 0}, {15, 3, 15}, "water").box({6, 6, 6}, {9, 9, 9}, "oil").scene);
  settle(sim, 8000);
  EXPECT_EQ(extent(sim, "water").high.y, 3);
  EXPECT_EQ(extent(sim, "oil").high.y, 4);
}

TEST(Layers, AFilmOfOneDoesNotCorkAHoleAgainstAnother) {
  for (const auto& [held, film] : {std::pair("water", "oil"), {"oil", "water"}}) {
    Stage stage({14, 14, 5});
    stage.box({9, 0, 0}, {13, 0, 4}, "drain").box({8, 1, 0}, {8, 13, 4}, "bedrock").box({8, 1, 2}, {8, 1, 2}, film);
    Engine sim(stage.box({0, 1, 0}, {7, 10, 4}, held).scene);
    sim.run_to(1500);
    EXPECT_LT(cells_in(sim, sim.world().bounds(), held), 40) << held;
    EXPECT_TRUE(balances(sim));
  }
}

TEST(Layers, OilPushesWaterOutOfAPipeAndBubblesUpBeyondIt) {
  Stage stage({28, 24, 1});
  stage.box({8, 2, 0}, {19, 23, 0}, "bedrock").box({0, 1, 0}, {27, 1, 0}, "water");
  Engine sim(stage.box({0, 2, 0}, {7, 16, 0}, "oil").scene);
  settle(sim, 10000);
  const auto pressure_in = [&](const Box& tank) {
    return (cells_in(sim, tank) + 0.8 * cells_in(sim, tank, "oil")) / 8;
  };
  EXPECT_NEAR(pressure_in({{}, {7, 23, 0}}), pressure_in({{20, 0, 0}, {27, 23, 0}}), 2);
  EXPECT_EQ(volume(sim, "water"), 28 * full_level);
  EXPECT_EQ(volume(sim, "oil"), 120 * full_level);
}

TEST(Layers, OilLeaksUnderTheSeaOnlyIfItPressesHarder) {
  for (const int depth : {6, 14}) {
    Stage stage({40, 20, 4});
    stage.box({4, 1, 0}, {5, 19, 3}, "bedrock").box({6, 1, 0}, {39, 6, 3}, "water").box({4, 1, 1}, {5, 1, 1}, "oil");
    Engine sim(stage.box({0, 1, 0}, {3, depth, 3}, "oil").scene);
    settle(sim, 10000);
    const double left = cells_in(sim, {{}, {3, 19, 3}}, "oil") / 16;
    EXPECT_NEAR(left, depth == 6 ? 6 : 8, 0.4);
  }
}

TEST(Layers, WaterDrivesAGasOutOfATunnel) {
  Stage stage({30, 12, 1});
  stage.box({4, 2, 0}, {19, 11, 0}, "bedrock")
      .box({4, 1, 0}, {19, 1, 0}, "methane")
      .box({0, 1, 0}, {3, 11, 0}, "water");
  Engine sim(stage.scene);
  settle(sim);
  EXPECT_EQ(volume(sim, "methane"), 16 * full_level);
  EXPECT_EQ(cells_in(sim, {{4, 1, 0}, {19, 1, 0}}), 16);
}

TEST(Current, CarriesHeatColourAndFireWithIt) {
  Stage stage({40, 8, 2});
  Engine dyed(Stage(stage).add(Fill{{{0, 1, 0}, {3, 4, 1}}, stage.scene.materials.id("water"), 7}).scene);
  Engine molten(Stage(stage).box({0, 1, 0}, {3, 4, 1}, "lava").scene);
  Engine alight(stage.box({0, 1, 0}, {3, 4, 1}, "oil").ignite({3, 4, 0}).scene);
  for (Engine* sim : {&dyed, &molten, &alight}) run(*sim, 24);
  EXPECT_EQ(dyed.world().at({9, 1, 0}).variant, 7);
  EXPECT_GT(degrees(molten, {6, 1, 0}), 900);
  EXPECT_TRUE(std::ranges::any_of(where(alight, "oil"),
                                  [&](CellPos pos) { return pos.x > 5 && alight.world().at(pos).burn != 0; }));
}

TEST(Current, CarriesLightPowderFurthestAndLeavesAFlatBed) {
  const auto carried = [](const char* powder, int depth) {
    Stage stage({120, 12, 3});
    stage.box({0, 1, 0}, {119, 1, 2}, "sand")
        .box({116, 1, 0}, {119, 1, 2}, "drain")
        .box({0, 2, 0}, {29, 1 + depth, 2}, "water");
    Engine sim(stage.cell({34, 2, 1}, powder).scene);
    run(sim, 150);
    EXPECT_EQ(count(sim, "sand"), 116 * 3);
    EXPECT_EQ(extent(sim, "sand").high.y, 1);
    return extent(sim, powder).high.x - 34;
  };
  EXPECT_GT(carried("ash", 1), 1);
  EXPECT_EQ(carried("rubble", 1), 0);
  EXPECT_GT(carried("rubble", 8), 3);
  EXPECT_EQ(carried("boulder", 8), 0);
}

TEST(Velocity, IsMappedAsItIsAskedForAndSurvivesARestore) {
  Stage stage({70, 40, 40});
  stage.edges(Edge::Kind::wrap).box({20, 1, 20}, {40, 30, 36}, "bedrock").box({22, 24, 22}, {38, 30, 34}, "water");
  Engine sim(
      stage.box({39, 24, 30}, {40, 24, 32}, "air").box({60, 1, 0}, {69, 5, 9}, "oil").cell({5, 39, 5}, "water").scene);
  run(sim, 30);
  const auto again = restored(sim);
  int moving = 0;
  sim.world().bounds().for_each_chunk([&](ChunkPos pos) {
    Chunk map, other;
    sim.map_flow(pos, map);
    again->map_flow(pos, other);
    EXPECT_EQ(map.checksum(), other.checksum());
    Box::of(pos).clipped(sim.world().bounds()).for_each_cell([&](CellPos cell) {
      const auto [x, y, z] = sim.flow_at(cell);
      moving += x != 0 ? 1 : 0;
      for (int plane = 0; const double part : {x, y, z})
        ASSERT_NEAR(static_cast<std::int8_t>(map.layer(planes[plane++], within_chunk(cell.y))[spot_of(cell.x, cell.z)]),
                    part * 127, 0.501)
            << cell;
    });
  });
  EXPECT_GT(moving, 500);
  EXPECT_EQ(sim.flow_at({5, 9, 5}), (Velocity{0, -1, 0}));
}

TEST(Velocity, IsPartOfTheHashAndADamagedOneIsRefused) {
  Engine sim(u_bend().scene);
  run(sim, 10);
  Workers alone(1);
  const auto saved = [&] {
    return Saved{sim.scene(), sim.progress(), sim.world().diffs(sim.world().filled_chunks(), alone)};
  };
  Saved still = saved();
  still.progress.systems.erase("liquids");
  EXPECT_NE(Engine(std::move(still)).hash(), sim.hash());
  const std::size_t numbers = sim.progress().systems.at("liquids").size();
  int refused = 0;
  for (std::size_t at = 0; at < numbers; at += 7) {
    Saved damaged = saved();
    damaged.progress.systems["liquids"][at] ^= std::int64_t{0x3f} << (at % 58);
    try {
      Engine opened(std::move(damaged));
      run(opened, 5);
      EXPECT_TRUE(balances(opened));
    } catch (const std::invalid_argument&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace cairn::sim
