// The solve against beam and plate theory, and what its verdicts take into account.
#include "tests/sim/chalk.hpp"

namespace cairn::sim {
namespace {

/// A beam of chalk from x = 1, between two anchors.
Stage clamped_beam(int length, double bond) {
  Stage stage = chalk_stage({length + 2, 40, 1}, bond);
  return stage.box({0, 8, 0}, {length + 1, 8, 0}, "bedrock").box({1, 8, 0}, {length, 8, 0}, "chalk");
}

Stage clamped_plate(int width, int length, double bond) {
  Stage stage = chalk_stage({width + 2, 12, length + 2}, bond);
  return stage.box({0, 5, 0}, {width + 1, 5, length + 1}, "bedrock").box({1, 5, 1}, {width, 5, length}, "chalk");
}

std::vector<StressKind> stresses_in(const Stage& stage) {
  std::vector<StressKind> kinds;
  for (const Problem& problem : Engine(stage.scene).problems()) kinds.push_back(problem.stress);
  return kinds;
}

TEST(BeamTheory, AClampedBeamHasATwelfthOfItsLoadTimesItsLengthAtItsEndsAndHalfThatInItsMiddle) {
  for (const int length : {20, 40, 100}) {
    const double at_end = 2 * length * length / 12.0;
    const Engine sim(clamped_beam(length, 2 * at_end).scene);
    EXPECT_NEAR(utilisation_at(sim, {1, 8, 0}), 0.5, 0.005) << length;
    EXPECT_NEAR(utilisation_at(sim, {length / 2, 8, 0}), 0.25, 0.005) << length;
  }
}

TEST(BeamTheory, APointLoadOfPowderAddsAnEighthOfItTimesTheLength) {
  Stage stage = clamped_beam(41, 1000);
  stage.box({21, 9, 0}, {21, 28, 0}, "sand");
  const double demand = 2 * (41 * 41 / 12.0 + 20 * 1.6 * 41 / 8);
  EXPECT_NEAR(utilisation_at(Engine(stage.scene), {1, 8, 0}), demand / 1000, 0.005);
}

TEST(BeamTheory, AnOverhangThatIsThickHasTheStressOfItsSection) {
  Stage stage = chalk_stage({64, 16, 4}, 1000);
  stage.box({0, 8, 0}, {0, 13, 3}, "bedrock").box({1, 8, 0}, {60, 13, 3}, "chalk");
  // Half-way out, where the clamp no longer disturbs it.
  EXPECT_NEAR(utilisation_at(Engine(stage.scene), {31, 13, 1}), 30 * 30 / 6.0 / 1000, 0.003);
}

TEST(BeamTheory, ADeckThatRunsOverAPierIsClampedThere) {
  Stage stage = clamped_beam(81, 500);
  stage.box({41, 1, 0}, {41, 7, 0}, "chalk");
  EXPECT_NEAR(peak_utilisation(Engine(stage.scene)), 2 * 40 * 40 / 12.0 / 500, 0.02);
}

TEST(BeamTheory, APortalFrameSharesItsCornersByTheStiffnessOfItsLegs) {
  // With legs as long as the beam, the corners have two thirds of a clamp's moment.
  Stage stage = chalk_stage({61, 64, 1}, 1000);
  stage.box({0, 1, 0}, {60, 60, 0}, "chalk").box({1, 1, 0}, {59, 59, 0}, "air");
  const double in_middle = 2 * 60 * 60 * (1 / 8.0 - 1 / 18.0);
  EXPECT_NEAR(utilisation_at(Engine(stage.scene), {30, 60, 0}), in_middle / 1000, 0.01);
}

// Timoshenko's moments at the middle of the longer edge, in loads times the shorter side squared.
TEST(PlateTheory, AClampedPlateHasTheMomentsOfTheTables) {
  for (const auto& [length, moment] : {std::pair{32, 0.0513}, {48, 0.0757}, {64, 0.0829}}) {
    const double demand = 2 * moment * 32 * 32;
    EXPECT_NEAR(peak_utilisation(Engine(clamped_plate(32, length, 2 * demand).scene)), 0.5, 0.01) << length;
  }
}

TEST(PlateTheory, APlateStandsJustAboveItsDemandAndBreaksJustBelow) {
  Engine sound(clamped_plate(32, 32, 107).scene), weak(clamped_plate(32, 32, 101).scene);
  EXPECT_TRUE(settle(sound).empty());
  EXPECT_FALSE(of_kind(settle(weak), Event::Kind::broke).empty());
}

TEST(Arch, StandsByItsThrustAndNotWithoutIt) {
  Stage stage = chalk_stage({41, 24, 3}, 100);
  add_arch(stage, {0, 1, 0}, 20);
  Engine sim(stage.scene);
  const int blocks = count(sim, "chalk");
  EXPECT_TRUE(settle(sim).empty());
  edit(sim, Fill{{{20, 1, 0}, {20, 23, 2}}, air});
  settle(sim);
  EXPECT_LT(extent(sim, "chalk").high.y, 18);
  EXPECT_LT(count(sim, "chalk"), blocks - 6);
}

TEST(Arch, HasTheSameVerdictOnDeepGroundWhichIsLeftOut) {
  Stage on_anchors = chalk_stage({41, 24, 3}, 100), on_ground = chalk_stage({160, 64, 160}, 100);
  add_arch(on_anchors, {0, 1, 0}, 20);
  add_arch(on_ground.box({0, 1, 0}, {159, 30, 159}, "stone"), {60, 31, 80}, 20);
  const Engine sim(on_ground.scene);
  EXPECT_NEAR(peak_utilisation(sim), peak_utilisation(Engine(on_anchors.scene)), 0.03);
  EXPECT_FALSE(WorldReader(sim.world()).mark({10, 30, 10}));
}

TEST(Verdict, ATowerWithATurretIsNotTakenForGround) {
  const auto peak_on = [](int ground) {
    Stage stage = chalk_stage({96, 96, 96}, 150);
    if (ground > 0) stage.box({0, 1, 0}, {95, ground, 95}, "stone");
    stage.box({40, ground + 1, 40}, {51, ground + 60, 51}, "chalk")
        .box({43, ground + 61, 43}, {48, ground + 64, 48}, "chalk");
    return peak_utilisation(Engine(stage.box({52, ground + 50, 44}, {71, ground + 55, 47}, "chalk").scene));
  };
  EXPECT_GT(peak_on(0), 0.25);
  EXPECT_NEAR(peak_on(20), peak_on(0), 0.02);
}

TEST(Verdict, ComesWhenALoadFarAwayPutsTheScreenInDoubt) {
  Stage stage = clamped_beam(161, 28'000);
  Engine sim(stage.scene);
  EXPECT_FALSE(WorldReader(sim.world()).mark({1, 8, 0}));
  edit(sim, Fill{{{81, 9, 0}, {81, 10, 0}}, stage.scene.materials.id("steel")});
  settle(sim);
  EXPECT_NEAR(peak_utilisation(sim), 2 * (161 * 161 / 12.0 + 2 * 7.8 * 161 / 8) / 28'000, 0.003);
}

TEST(Verdict, APillarUnderASoundDeckDoesNoHarm) {
  Stage stage({42, 12, 7});
  Engine sim(stage.box({0, 6, 0}, {41, 6, 6}, "bedrock").box({1, 6, 0}, {40, 6, 6}, "stone").scene);
  const double before = peak_utilisation(sim, "stone");
  edit(sim, Fill{{{10, 1, 3}, {10, 5, 3}}, stage.scene.materials.id("steel")});
  EXPECT_TRUE(settle(sim).empty());
  EXPECT_LT(peak_utilisation(sim, "stone"), 0.8 * before);
}

TEST(Verdict, AStrongBeamRelievesAWeakOneThatLiesOnIt) {
  Stage stage = clamped_beam(40, 100);
  EXPECT_FALSE(Engine(stage.scene).problems().empty());
  stage.box({0, 7, 0}, {41, 7, 0}, "bedrock").box({1, 7, 0}, {40, 7, 0}, "steel");
  EXPECT_TRUE(Engine(stage.scene).problems().empty());
}

TEST(Verdict, TheWeakerSideOfAJointBreaks) {
  Stage stage({32, 12, 1});
  stage.box({0, 1, 0}, {0, 8, 0}, "bedrock").box({1, 8, 0}, {12, 8, 0}, "steel").cell({3, 8, 0}, "glass");
  const std::vector<Problem> problems = Engine(stage.scene).problems();
  ASSERT_EQ(problems.size(), 1U);
  EXPECT_EQ(problems[0].place, (Box{{3, 8, 0}, {3, 8, 0}}));
}

TEST(Verdict, ACharredBeamBreaksBeforeItHasBurntThrough) {
  const auto breaks = [](double charred_strength) {
    Stage stage({62, 12, 1}, {}, with_changed("wood", [&](MaterialSpec& spec) {
                  spec.charred_strength = charred_strength;
                  spec.burn_ticks = 2000;
                }));
    stage.box({0, 8, 0}, {61, 8, 0}, "bedrock").box({1, 8, 0}, {60, 8, 0}, "wood").add(Ignite{stage.scene.bounds}, 1);
    Engine sim(stage.scene);
    run(sim, 1150);
    return count(sim, "rubble") > 0;
  };
  EXPECT_TRUE(breaks(0.25));
  EXPECT_FALSE(breaks(1));
}

TEST(Verdict, APlateBreaksUnderTheImpactOfWhatItBearsAtRest) {
  const auto breaks = [](int from) {
    Stage stage = chalk_stage({26, 48, 26}, 200);
    stage.box({0, 5, 0}, {25, 5, 25}, "bedrock").box({1, 5, 1}, {24, 5, 24}, "chalk");
    Engine sim(stage.box({11, from, 11}, {13, from + 1, 13}, "steel").scene);
    return !of_kind(settle(sim), Event::Kind::broke).empty();
  };
  EXPECT_FALSE(breaks(7));
  EXPECT_TRUE(breaks(42));
}

TEST(Verdict, APowerFieldHoldsAPlateThatWouldBreak) {
  Stage stage = clamped_plate(32, 32, 50);
  Engine sim(stage.cell({0, 6, 16}, "core").scene);
  EXPECT_TRUE(settle(sim).empty());
  EXPECT_GT(peak_utilisation(sim), 2);
  edit(sim, Fill{{{0, 6, 16}, {0, 6, 16}}, air});
  EXPECT_FALSE(of_kind(settle(sim), Event::Kind::broke).empty());
}

TEST(Problems, NameTheKindOfStress) {
  using enum StressKind;
  EXPECT_EQ(stresses_in(clamped_beam(20, 60)), (std::vector{bending, bending}));

  Stage rope = chalk_stage({1, 40, 1}, 4);
  EXPECT_EQ(stresses_in(rope.cell({0, 38, 0}, "bedrock").box({0, 20, 0}, {0, 37, 0}, "chalk")), std::vector{tension});

  Stage crank = chalk_stage({4, 12, 24}, 2000);
  crank.cell({0, 8, 0}, "bedrock").cell({1, 8, 0}, "chalk").box({2, 8, 0}, {2, 8, 20}, "steel");
  EXPECT_EQ(stresses_in(crank), std::vector{torsion});

  Stage post({1, 300, 1});
  EXPECT_EQ(stresses_in(post.box({0, 1, 0}, {0, 280, 0}, "dirt")), std::vector{compression});
}

TEST(Problems, AreAllListedAtOnceWithTheFiguresThatAreShown) {
  const Engine sim(clamped_plate(32, 32, 80).scene);
  const std::vector<Problem> problems = sim.problems();
  ASSERT_EQ(problems.size(), 4U) << "one crack along each edge";
  for (const Problem& problem : problems) EXPECT_NEAR(to_double(problem.utilisation), peak_utilisation(sim), 0.002);
}

TEST(BuiltInSolids, ReachTheirSpanAndNoFurther) {
  for (const MaterialSpec& spec : builtin_materials()) {
    if (spec.kind != Kind::solid || spec.anchor || spec.power > 0) continue;
    const auto stands = [&](int length) {
      Stage stage({72, 8, 1});
      return Engine(stage.cell({0, 4, 0}, "bedrock").box({1, 4, 0}, {length, 4, 0}, spec.name).scene)
          .problems()
          .empty();
    };
    EXPECT_TRUE(stands(static_cast<int>(spec.span))) << spec.name;
    EXPECT_FALSE(stands(static_cast<int>(spec.span) + 1)) << spec.name;
  }
}

}  // namespace
}  // namespace cairn::sim
