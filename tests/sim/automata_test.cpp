#include <map>
#include <random>

#include "sim/automata/spread.hpp"
#include "tests/sim/stage.hpp"

namespace cairn::sim {
namespace {

/// A world of air, with the anchors `red` and `blue` among its materials.
Stage board(CellPos size) {
  std::vector<MaterialSpec> specs = builtin_materials();
  for (const char* name : {"red", "blue"}) specs.push_back({.name = name, .anchor = true});
  Stage stage(size, {}, std::move(specs));
  stage.scene.edits.clear();
  return stage;
}

const MaterialId red = board({1, 1, 1}).scene.materials.id("red"), blue = board({1, 1, 1}).scene.materials.id("blue");

CountTest counting(MaterialId material, std::initializer_list<int> numbers) {
  CountTest test{{material}};
  for (const int number : numbers) test.allowed.set(number);
  return test;
}

/// Rules without chance or timer, cell by cell as the manual words them.
MaterialId next_by_definition(const RuleTable& table, WorldReader& cells, CellPos pos) {
  for (const CellRule& rule : table.rules) {
    if (cells.material(pos) != rule.from) continue;
    const CellPos reach = reach_of(rule.neighbourhood, rule.axes);
    const auto passes = [&](const CountTest& test) {
      int count = 0;
      Box{CellPos{} - reach, reach}.for_each_cell([&](CellPos step) {
        const int steps = std::abs(step.x) + std::abs(step.y) + std::abs(step.z);
        if (steps == 0 || (steps > 1 && rule.neighbourhood == Neighbourhood::von_neumann)) return;
        count += static_cast<int>(std::ranges::count(test.materials, cells.material_across(pos + step)));
      });
      return test.allowed[count];
    };
    if (std::ranges::all_of(rule.tests, passes)) return rule.to;
  }
  return cells.material(pos);
}

Scene random_automaton(unsigned seed, bool with_waiting) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto any_material = [&] { return std::array{air, red, blue}.at(below(3)); };
  const CellPos size{seed % 4 == 0 ? 64 : 33 + below(3), 3 + below(2), seed % 4 == 0 ? 32 : 5 + below(4)};
  const CellPos origin = seed % 4 == 0 ? CellPos{} : CellPos{-below(2), 30, -below(4)};
  Stage stage = board(size);
  stage.scene.bounds = {origin, origin + size - CellPos{1, 1, 1}};
  stage.scene.seed = seed;
  using enum Edge::Kind;
  stage.edges(std::array{wrap, wall, reflect, wrap, open}.at(seed % 5));
  if (seed % 5 == 4) stage.scene.edges[0] = stage.supply("red");
  Place soup;
  stage.scene.bounds.for_each_cell([&](CellPos pos) {
    soup.cells.push_back({pos, pos.x < 12 ? any_material() : air});
  });
  stage.add(soup);
  for (int i = 0; i < 6; ++i) {
    CellRule rule{any_material(), any_material(), static_cast<Neighbourhood>(below(3)), static_cast<Axes>(below(4))};
    for (int tests = 1 + below(2); tests > 0; --tests) {
      CountTest& test =
          rule.tests.emplace_back(CountTest{below(3) == 0 ? std::vector{blue, red} : std::vector{any_material()}});
      for (std::size_t count = 0; count < test.allowed.size(); ++count) test.allowed[count] = below(3) != 0;
    }
    if (with_waiting && below(2) == 0) rule.chance = 0.3;
    if (with_waiting && below(2) == 0) rule.wait = Wait{.shortest = 2, .longest = 6, .wind = 50};
    if (with_waiting && below(3) == 0) rule.least_quantity = whole_quantity / 50;
    stage.scene.rules.rules.push_back(rule);
  }
  if (with_waiting) stage.scene.rules.quantity = {{{air}, {blue, 0.5}, {red, 1, 0.8}}, 0.6, 0.05};
  stage.add(SetWind{{60, -30}}, 5);
  return stage.scene;
}

class RandomAutomaton : public testing::TestWithParam<unsigned> {
 protected:
  const Kernels* kernels = &supported_kernels()[GetParam() % supported_kernels().size()];
};

TEST_P(RandomAutomaton, FollowsItsDefinition) {
  const Scene scene = random_automaton(GetParam(), false);
  Engine sim(scene, {.threads = 2, .kernels = kernels});
  for (int tick = 1; tick <= 4; ++tick) {
    std::vector<Placement> expected;
    WorldReader before(sim.world());
    scene.bounds.for_each_cell([&](CellPos pos) {
      expected.push_back({pos, next_by_definition(scene.rules, before, pos)});
    });
    sim.step();
    for (const Placement& cell : expected)
      ASSERT_EQ(sim.world().at(cell.pos).material, cell.material) << cell.pos << " in tick " << tick;
    ASSERT_TRUE(balances(sim));
  }
}

TEST_P(RandomAutomaton, SleepThreadsKernelsAndSavingChangeNothing) {
  const Scene scene = random_automaton(GetParam(), true);
  Engine sleepy(scene), wakeful(scene, {.threads = 3, .kernels = kernels});
  std::unique_ptr<Engine> broken = restored(sleepy);
  for (int tick = 1; tick <= 24; ++tick) {
    if (tick % 5 == 0) broken = restored(*broken);
    wakeful.wake_everything();
    for (Engine* sim : {&sleepy, &wakeful, broken.get()}) sim->step();
    ASSERT_EQ(sleepy.hash(), wakeful.hash()) << "tick " << tick;
    ASSERT_EQ(sleepy.hash(), broken->hash()) << "tick " << tick;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomAutomaton, testing::Range(0U, 10U));

/// The tick in which each red cell stops being red.
std::map<CellPos, int> ticks_to_change(const Scene& scene) {
  Engine sim(scene);
  std::vector<CellPos> left = where(sim, "red");
  std::map<CellPos, int> ticks;
  while (!sim.at_rest() && sim.tick() < 2000) {
    sim.step();
    std::erase_if(left,
                  [&](CellPos pos) { return name_at(sim, pos) != "red" && ticks.emplace(pos, sim.tick()).second; });
  }
  EXPECT_TRUE(sim.at_rest());
  return ticks;
}

TEST(RuleTimers, AFixedOneEndsOnItsTickAndARandomOneCoversItsRange) {
  Stage stage = board({16, 1, 16}).box({}, {15, 0, 15}, "red");
  stage.scene.rules.rules = {{.from = red, .to = blue, .wait = Wait{300, 300}}};
  for (const auto& [pos, tick] : ticks_to_change(stage.scene)) EXPECT_EQ(tick, 300);
  stage.scene.rules.rules[0].wait = Wait{3, 6};
  std::map<int, int> cells_by_tick;
  for (const auto& [pos, tick] : ticks_to_change(stage.scene)) ++cells_by_tick[tick];
  EXPECT_EQ(cells_by_tick.size(), 4U);
  for (const int tick : {3, 4, 5, 6}) EXPECT_NEAR(cells_by_tick[tick], 64, 25);
}

TEST(RuleTimers, FollowTheCountAndTheWind) {
  Stage stage = board({16, 1, 8});
  stage.cell({2, 0, 2}, "red").cell({3, 0, 2}, "blue").cell({4, 0, 2}, "red").cell({10, 0, 2}, "red");
  stage.cell({10, 0, 1}, "blue").cell({10, 0, 3}, "blue");
  stage.scene.rules.rules = {
      {.from = red, .tests = {counting(blue, {1, 2})}, .wait = Wait{.by_count = {1, 40, 20}, .wind = 50}}};
  using Ticks = std::map<CellPos, int>;
  EXPECT_EQ(ticks_to_change(stage.scene), (Ticks{{{2, 0, 2}, 40}, {{4, 0, 2}, 40}, {{10, 0, 2}, 20}}));
  stage.add(SetWind{{Wind::gale, 0}});
  EXPECT_EQ(ticks_to_change(stage.scene), (Ticks{{{2, 0, 2}, 60}, {{4, 0, 2}, 20}, {{10, 0, 2}, 20}}));
}

TEST(RuleTimers, StartAgainOnceTheTestsHaveFailed) {
  Stage stage = board({8, 1, 8}).cell({2, 0, 2}, "red").cell({3, 0, 2}, "blue");
  stage.cell({3, 0, 2}, "air", 8).cell({3, 0, 2}, "blue", 11);
  stage.scene.rules.rules = {{.from = red, .tests = {counting(blue, {1})}, .wait = Wait{10, 10}}};
  EXPECT_EQ(ticks_to_change(stage.scene).at({2, 0, 2}), 20);
}

TEST(RuleChances, ScaleWithTheSpeedAndALostRollLeavesTheCellToLaterRules) {
  Stage stage = board({64, 1, 64}).box({}, {63, 0, 63}, "red");
  stage.scene.rules = {.rules = {{.from = red, .to = blue, .chance = 0.125}, {.from = red, .chance = 0.25}},
                       .speed = 2};
  Engine sim(stage.scene);
  sim.step();
  EXPECT_NEAR(count(sim, "blue"), 1024, 100);
  EXPECT_NEAR(count(sim, "red"), 1536, 100);
}

TEST(RuleChances, ACellThatWaitsOnOneDoesNotSleepEvenInAnEmptyWorld) {
  Stage stage = board({40, 1, 1});
  stage.scene.rules.rules = {{.to = red, .chance = 0.01}};
  Engine sim(stage.scene);
  settle(sim);
  EXPECT_EQ(count(sim, "red"), 40);
}

TEST(RuleTables, WhatTheyMakeObeysThePhysics) {
  Stage stage = board({8, 12, 8}).cell({2, 9, 2}, "red").cell({5, 9, 5}, "blue");
  const Materials& materials = stage.scene.materials;
  stage.scene.rules.rules = {{.from = red, .to = materials.id("steel"), .wait = Wait{5, 5}},
                             {.from = blue, .to = materials.id("water")}};
  Engine sim(stage.scene);
  sim.step();
  sim.examine();
  EXPECT_EQ(figures(sim, {2, 9, 2}).generation, 0);
  settle(sim);
  EXPECT_EQ(name_at(sim, {2, 0, 2}), "steel");
  EXPECT_EQ(volume(sim, "water"), full_level);
  EXPECT_EQ(extent(sim, "water").high.y, 0);
  EXPECT_TRUE(balances(sim));
}

TEST(TheQuantity, RunsEvenlyFromASourceToASinkThroughItsCarriersAloneAndRests) {
  Stage stage = board({40, 1, 3}).box({28, 0, 1}, {36, 0, 1}, "red");
  stage.cell({28, 0, 1}, "blue").cell({36, 0, 1}, "bedrock");
  stage.scene.rules.quantity = {{{red}, {blue, 1, 1.0}, {stage.scene.materials.id("bedrock"), 1, 0.0}}, 0.5};
  Engine sim(stage.scene);
  settle(sim);
  for (int step = 0; step <= 8; ++step) EXPECT_NEAR(quantity_at(sim.world(), {28 + step, 0, 1}), 1 - step / 8.0, 0.01);
  EXPECT_EQ(quantity_at(sim.world(), {29, 0, 0}), 0);

  stage.scene.rules.rules = {{.from = red, .least_quantity = whole_quantity / 2}};
  EXPECT_EQ(ticks_to_change(stage.scene).size(), 1U) << "the first gap cuts the rest off";
}

}  // namespace
}  // namespace cairn::sim
