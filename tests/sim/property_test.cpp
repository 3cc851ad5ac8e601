// Seeded random worlds. The seed is the test's parameter, and also picks 1, 2 or 4 threads.
#include "tests/sim/stage.hpp"

namespace cairn::sim {
namespace {

/// Across a chunk corner, and a chunk border in height.
constexpr Box yard{{-10, -12, -10}, {9, 11, 9}};

class Builder {
 public:
  explicit Builder(std::uint64_t seed) : state_(seed) {}

  int below(int limit) { return static_cast<int>(combine(state_++ << 8, 0) % limit); }

  /// Blocks, beams, posts and plates.
  Box shape() {
    const CellPos low = yard.low + CellPos{below(20), 1 + below(18), below(20)};
    const auto length = [&] { return std::array{0, 0, 0, 1, 2, 7}.at(below(6)); };
    return Box{low, low + CellPos{length(), length(), length()}}.clipped(yard);
  }

  Fill any_fill() {
    static constexpr std::array common{"plank", "plank", "plank", "pier", "pier", "tile", "iron", "pane",
                                       "cord",  "sand",  "water", "oil",  "air",  "air",  "air",  "air"};
    const Box box = shape();
    if (below(20) == 0) return put(box.low, below(2) == 0 ? "rock" : "charm");
    const MaterialId material = id(common.at(below(common.size())));
    return {box, is_dry && test_materials().is_liquid(material) ? air : material};
  }

  Scene scene(int fills) {
    std::vector<Edit> edits;
    for (int post = 0; post < 8; ++post) {
      const CellPos top = shape().high;
      edits.emplace_back(fill({top.x, yard.low.y + below(2), top.z}, top, "pier"));
    }
    for (int i = 0; i < fills; ++i) edits.emplace_back(any_fill());
    return site_within(yard, edits);
  }

  bool is_dry = false;

 private:
  std::uint64_t state_;
};

void analyse_afresh(const World& world, Structure& fresh, const Impacts& impacts = {}) {
  Workers alone(1);
  std::vector<Event> events;
  fresh.set_loads(impacts);
  notice_everything(world, fresh);
  fresh.update(alone, events);
}

/// What a screen and solves that know nothing of the world's past make of its cells.
std::vector<Problem> problems_afresh(const World& world, const Impacts& impacts = {}) {
  World copy(world.bounds(), world.materials());
  copy.set_currents(world.currents());
  for_each_filled(world, [&](CellPos pos, Cell cell) { copy.set(pos, cell); });
  Workers alone(1);
  Structure structure(copy);
  Equilibrium equilibrium(copy, structure);
  equilibrium.notice(copy.collect_changes(alone));
  analyse_afresh(copy, structure, impacts);
  equilibrium.start(alone, supported_kernels().front());
  return problems_of(describe_failures(structure.find_failures(equilibrium.failures(), alone)));
}

/// Solves that took in different amounts stop at slightly different figures.
void expect_alike(std::vector<Problem> kept, const std::vector<Problem>& fresh) {
  for (std::size_t i = 0; i < std::min(kept.size(), fresh.size()); ++i) {
    if (std::abs(kept[i].utilisation - fresh[i].utilisation) < fresh[i].utilisation / 200)
      kept[i].utilisation = fresh[i].utilisation;
  }
  EXPECT_EQ(kept, fresh);
}

std::vector<Problem> unsolved_problems(Structure& structure, Workers& workers) {
  return problems_of(describe_failures(structure.find_failures({}, workers)));
}

void expect_same_figures(const World& world, const Structure& kept, const Structure& fresh) {
  int wrong = 0;
  for_each_filled(world, [&](CellPos pos, Cell) {
    if (wrong > 0 || figures_at(world, kept, pos) == figures_at(world, fresh, pos)) return;
    ++wrong;
    EXPECT_EQ(figures_at(world, kept, pos), figures_at(world, fresh, pos)) << "at " << pos;
  });
  EXPECT_EQ(kept.power().fields(), fresh.power().fields());
}

/// Blocks, which may turn to rubble, and the units of each liquid.
std::array<int, 3> matter_in(const Engine& sim) {
  const Holdings held = sim.holdings();
  int blocks = 0;
  for (const MaterialId each : test_materials().ids())
    blocks += test_materials().is_fluid(each) ? 0 : static_cast<int>(held.cells[each]);
  return {blocks, volume(sim, "water"), volume(sim, "oil")};
}

class RandomWorld : public testing::TestWithParam<int> {
 protected:
  Builder builder{scramble(GetParam())};
  Settings settings{.threads = 1 << (GetParam() % 3)};
};

TEST_P(RandomWorld, TheAnalysisAfterAnyEditsEqualsAFreshOne) {
  World world(yard, test_materials());
  Structure kept(world);
  Workers workers(settings.threads);
  std::vector<Event> events;
  ObjectTable objects;
  TickTraffic traffic;
  const Tick tick{0, 0, world, objects, workers, supported_kernels().front(), traffic};
  for (const TimedEdit& timed : builder.scene(20).edits) apply_edit(tick, timed.edit);
  std::size_t leans = 0;
  for (int round = 0; round < 60 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    for (int updates = 1 + builder.below(3); updates > 0; --updates) {
      for (int edits = 1 + builder.below(2); edits > 0; --edits) apply_edit(tick, builder.any_fill());
      kept.notice(world.collect_changes(workers));
      kept.update(workers, events);
    }
    Structure fresh(world);
    analyse_afresh(world, fresh);
    expect_same_figures(world, kept, fresh);
    EXPECT_EQ(kept.leans(workers), fresh.leans(workers));
    EXPECT_EQ(unsolved_problems(kept, workers), unsolved_problems(fresh, workers));
    leans += fresh.leans(workers).size() + fresh.doubts().leans.size();
  }
  EXPECT_GT(leans, 0U);
}

TEST_P(RandomWorld, TheAnalysisDuringACollapseEqualsAFreshOne) {
  builder.is_dry = GetParam() < 4;
  Engine sim(builder.scene(100), settings);
  for (int tick = 0; tick < 120 && !HasFailure(); ++tick) {
    SCOPED_TRACE(tick);
    edit(sim, builder.any_fill());
    if (tick % 3 != 0) continue;
    Structure fresh(sim.world());
    analyse_afresh(sim.world(), fresh, sim.structure().impacts());
    expect_same_figures(sim.world(), sim.structure(), fresh);
    // A verdict is kept while ripples would change it.
    if (builder.is_dry) expect_alike(sim.problems(), problems_afresh(sim.world(), sim.structure().impacts()));
  }
}

// Charring and replacing change what a stack is made of and leave its shape, which the analysis takes a short cut for.
TEST_P(RandomWorld, TheAnalysisOfABurningFrameEqualsAFreshOne) {
  Stage stage({24, 16, 24}, {.fire_speed = 4});
  const auto anywhere = [&] { return CellPos{4 + builder.below(12), 1 + builder.below(10), 4 + builder.below(12)}; };
  for (int part = 0; part < 40; ++part) {
    const CellPos end = anywhere();
    stage.box(part % 4 == 0 ? CellPos{end.x, 1, end.z} : end,
              end + CellPos{part % 4 == 1 ? 7 : 0, 1, part % 4 == 2 ? 7 : 0}, "wood");
    if (part % 5 == 0) stage.ignite(end);
  }
  Engine sim(stage.scene, settings);
  for (int tick = 0; tick < 60 && !HasFailure(); ++tick) {
    SCOPED_TRACE(tick);
    Place swaps;
    for (int tries = 0; tries < 20; ++tries) {
      const CellPos pos = anywhere();
      if (is_solid(sim.world().at(pos).material))
        swaps.cells.push_back({pos, stage.scene.materials.id(tries % 2 == 0 ? "glass" : "steel")});
    }
    edit(sim, swaps);
    Structure fresh(sim.world());
    analyse_afresh(sim.world(), fresh, sim.structure().impacts());
    expect_same_figures(sim.world(), sim.structure(), fresh);
    expect_alike(sim.problems(), problems_afresh(sim.world(), sim.structure().impacts()));
  }
  EXPECT_GT(turnover(sim, "wood", "fire").removed, 0U);
}

TEST_P(RandomWorld, ACollapseLosesNothingAndComesToRest) {
  Engine sim(builder.scene(200), settings);
  const std::array<int, 3> matter = matter_in(sim);
  for (int blast = 0; blast < 4; ++blast) {
    run(sim, 1 + builder.below(20));
    edit(sim, Explode{builder.shape().low, 2 + builder.below(4), 60});
    ASSERT_EQ(matter_in(sim), matter) << "tick " << sim.tick();
  }
  settle(sim, 60000);  // Oil levels slowly through narrow gaps.
  EXPECT_EQ(matter_in(sim), matter);
  EXPECT_EQ(problems_afresh(sim.world()), std::vector<Problem>());
}

TEST_P(RandomWorld, ThreadsWakingAndQuestionsDoNotChangeWhatHappens) {
  const Scene scene = builder.scene(150);
  Engine left_alone(scene), disturbed(scene, settings);
  for (int tick = 0; tick < 60; ++tick) {
    const Fill change = builder.any_fill();
    if (tick % 4 == 0) std::ignore = disturbed.what_if({{{builder.shape().low, builder.any_fill().material}}});
    if (tick % 7 == 0) disturbed.wake_everything();
    ASSERT_EQ(edit(disturbed, change).events, edit(left_alone, change).events) << "tick " << tick;
    ASSERT_EQ(disturbed.hash(), left_alone.hash()) << "tick " << tick;
  }
}

TEST_P(RandomWorld, AWhatIfFindsWhatTheEditAddsAndTouchesNothing) {
  Engine sim(frozen(builder.scene(100)), settings);
  std::size_t foretold = 0;
  for (int round = 0; round < 30; ++round) {
    Place change;
    const Fill cells = builder.any_fill();
    cells.box.for_each_cell([&](CellPos pos) { change.cells.push_back({pos, cells.material}); });
    if (!is_solid(cells.material) && cells.material != air) continue;
    if (round % 4 == 0 && GetParam() % 2 == 0) sim.pager().trim(0, false);
    sim.examine(columns_of(Ignite{yard}, yard));
    const std::vector<Problem> before = sim.problems();
    const std::uint64_t checked = sim.structure().stacks_checked();
    sim.forget_unsaved();

    const std::vector<Problem> forecast = std::as_const(sim).what_if(change).problems;
    EXPECT_EQ(sim.structure().stacks_checked(), checked);
    EXPECT_TRUE(sim.snapshot_unsaved().chunks().empty());
    sim.end_snapshot();

    World edited(yard, test_materials());
    edited.set_currents(sim.world().currents());
    edited.load(sim.world().diffs(sim.world().filled_chunks(), sim.workers()), sim.workers());
    for (const Placement& cell : change.cells) edited.set(cell.pos, test_materials().cell(cell.material));
    edited.collect_changes(sim.workers());
    std::vector<Problem> added = problems_afresh(edited);
    std::erase_if(added, [&](const Problem& now) {
      return std::ranges::any_of(before,
                                 [&](const Problem& old) { return old.kind == now.kind && old.place == now.place; });
    });
    ASSERT_EQ(forecast, added) << "round " << round;
    foretold += forecast.size();
    edit(sim, change);
  }
  EXPECT_GT(foretold, 0U);
}

TEST_P(RandomWorld, ACollapseGoesOnAlikeWhenSavedAndRestoredOnEveryTick) {
  Engine unbroken(builder.scene(150), settings);
  std::unique_ptr<Engine> broken = restored(unbroken);
  for (int tick = 0; tick < 80; ++tick, broken = restored(*broken)) {
    const Fill change = builder.any_fill();
    ASSERT_EQ(edit(*broken, change).events, edit(unbroken, change).events) << "tick " << tick;
    ASSERT_EQ(broken->hash(), unbroken.hash()) << "tick " << tick;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomWorld, testing::Range(0, 6));

// Small worlds have too few stacks for an update to be split between threads.
TEST(LargeWorld, IsAnalysedAndCollapsesAlikeOnAnyNumberOfThreads) {
  std::vector<Edit> edits{fill({-40, 6, -40}, {39, 7, 39}, "timber"), fill({-20, 8, -20}, {19, 8, 19}, "sand"),
                          put({0, 9, 0}, "core")};
  for (int post = 0; post < 400; ++post) {
    const CellPos foot{post % 20 * 4 - 40, 1, post / 20 * 4 - 40};
    edits.emplace_back(fill(foot, foot + CellPos{0, 4, 0}, "pier"));
  }
  std::vector<std::uint64_t> hashes;
  for (const int threads : {1, 2, 4}) {
    Engine sim(site_within(Box{{-40, 0, -40}, {39, 11, 39}}, edits), {.threads = threads});
    edit(sim, fill({-40, 1, -40}, {20, 5, 39}, "air"));
    Structure fresh(sim.world());
    analyse_afresh(sim.world(), fresh);
    expect_same_figures(sim.world(), sim.structure(), fresh);
    run(sim, 30);
    EXPECT_FALSE(bodies_of(sim).empty());
    hashes.push_back(sim.hash());
  }
  EXPECT_EQ(hashes, std::vector(3, hashes.front()));
}

}  // namespace
}  // namespace cairn::sim
