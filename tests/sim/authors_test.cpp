// The terms of edits, who is blamed for what, and remaking a running world.
#include <random>

#include "tests/sim/walkers.hpp"

namespace cairn::sim {
namespace {

TEST(Terms, OfTwoWhoDigOneBlockOnlyTheFirstHasIt) {
  Engine sim(site({8, 8, 8}, {put({4, 1, 4}, "pier")}));
  Terms terms{.expected = {{{{4, 1, 4}, {4, 1, 4}}}}, .reports_removed = true};
  terms.expected[0].materials[id("pier")] = true;
  const std::array<Edit, 2> edits{put({4, 1, 4}, "air"), put({4, 1, 4}, "plank")};
  const std::vector<Receipt> receipts = sim.step(edits, std::array{terms, terms}).receipts;
  EXPECT_EQ(receipts[0].removed, (std::vector<Amount>{{id("pier"), 1}}));
  EXPECT_EQ(receipts[1].unexpected, (CellPos{4, 1, 4}));
  EXPECT_EQ(name_at(sim, {4, 1, 4}), "air");
}

TEST(Terms, LiquidIsPouredAndScoopedByTheUnitAndWhatMakesWayIsNotRemoved) {
  Engine sim(site({2, 8, 1}));
  edit(sim, Fill{{{0, 1, 0}, {1, 1, 0}}, id("water"), 0, 100});
  const auto removed_by = [&](const Edit& change) {
    return sim.step({&change, 1}, std::array{Terms{.reports_removed = true}}).receipts[0].removed;
  };
  EXPECT_TRUE(removed_by(put({0, 1, 0}, "pier")).empty());
  EXPECT_EQ(removed_by(put({1, 1, 0}, "air")), (std::vector<Amount>{{id("water"), 200}}));
}

TEST(Terms, WhatARefereeRefusesLeavesNoTrace) {
  struct Dice final : Referee {
    bool allows(std::size_t) override { return random() % 100 < percent; }
    void hear(std::size_t edit, const Receipt&, ObjectId) override { allowed.push_back(edit); }

    std::mt19937 random{3};
    unsigned percent = 0;
    std::vector<std::size_t> allowed;
  } referee;
  Scene scene = site({32, 24, 32}, {fill({2, 1, 2}, {9, 4, 9}, "water"), fill({12, 1, 12}, {13, 9, 13}, "pier")});
  for (const std::uint64_t tick : {3, 5, 40})
    scene.edits.push_back({tick, put({30, 1, static_cast<int>(tick % 32)}, "pier"), "", true});
  Engine judged(scene), replayed(scene);
  for (int tick = 1; tick <= 60; ++tick) {
    referee.percent = tick < 5 ? 0 : 30;
    std::vector<Edit> edits, kept;
    while (edits.size() < 24) {
      const auto part = [&](int most) { return 1 + static_cast<int>(referee.random() % most); };
      const CellPos pos{part(24), part(9), part(24)};
      edits.push_back(edits.size() % 8 == 7
                          ? Edit(Explode{pos, 2, 20})
                          : fill(pos, pos + CellPos{4, 0, 1}, edits.size() % 2 == 0 ? "plank" : "air"));
    }
    judged.step(edits, {}, &referee);
    for (const std::size_t edit : std::exchange(referee.allowed, {})) kept.push_back(edits[edit]);
    replayed.step(kept);
    ASSERT_EQ(judged.hash(), replayed.hash()) << tick;
  }
  EXPECT_EQ(name_at(judged, {30, 1, 3}), "pier");
  EXPECT_NE(name_at(judged, {30, 1, 8}), "pier");
}

TEST(Blame, FollowsAFireIntoTheCollapseThatItCausesAndSparesABystander) {
  Engine sim(site({48, 24, 16}, {fill({2, 1, 7}, {11, 2, 9}, "timber"), fill({9, 3, 7}, {11, 6, 9}, "timber"),
                                 fill({9, 7, 7}, {11, 7, 9}, "pane")}));
  edit_as(sim, 1, Ignite{{{2, 1, 7}, {3, 2, 9}}});
  edit_as(sim, 2, fill({40, 1, 8}, {41, 3, 9}, "pier"));
  const std::vector<Event> events = settle(sim);
  EXPECT_EQ(name_at(sim, {10, 7, 8}), "air");
  ASSERT_FALSE(of_kind(events, Event::Kind::came_loose).empty());
  for (const Event& event : events) {
    if (event.kind == Event::Kind::straining) continue;
    EXPECT_EQ(event.author, 1U) << static_cast<int>(event.kind);
  }
}

TEST(Blame, GoesToWhoeverDugAwayATowersFootAndNotToItsBuilder) {
  Engine sim(site({24, 40, 24}));
  edit_as(sim, 1, fill({10, 1, 10}, {11, 30, 11}, "pane"));
  run(sim, 3);
  std::vector<Event> events = edit_as(sim, 2, fill({10, 1, 10}, {11, 6, 11}, "air")).events;
  append(events, settle(sim));
  ASSERT_GE(events.size(), 2U);
  for (const Event& event : events) EXPECT_EQ(event.author, 2U) << static_cast<int>(event.kind);
}

TEST(Remaking, AResetWorldGoesOnAsItFirstDidAndKeepsItsAvatars) {
  Scene scene = site({24, 16, 24}, {fill({2, 1, 2}, {5, 4, 5}, "water"), fill({12, 1, 12}, {14, 3, 14}, "timber")});
  scene.edits.push_back({5, Ignite{{{12, 1, 12}, {12, 3, 14}}}});
  Engine fresh(scene), played(scene);
  const ObjectId id = spawn(played, {20, 1, 20});
  steer(played, id, {.x = -127});
  edit(played, Launch{{{8, 8, 8}, {9, 9, 9}}, sim::id("iron")});
  run(played, 30);
  steer(played, id, {});
  const auto loaded = restored(played);
  for (Engine* sim : {&played, loaded.get()}) {
    EXPECT_TRUE(edit(*sim, Reset{}).is_remade);
    EXPECT_EQ(place_of(*sim, id), (Vector3{20, 1, 20}));
    run(*sim, 2);
  }
  const auto reloaded = restored(played);
  for (Engine* sim : {&played, loaded.get(), reloaded.get()}) run(*sim, 37);
  run(fresh, 40);
  EXPECT_EQ(played.hash(), loaded->hash());
  EXPECT_EQ(played.hash(), reloaded->hash());
  fresh.world().bounds().for_each_cell(
      [&](CellPos pos) { ASSERT_EQ(played.world().at(pos), fresh.world().at(pos)) << pos; });
}

TEST(Remaking, AnAmendedMaterialActsWhereItAlreadyIs) {
  const Scene scene = site({24, 16, 8}, {fill({2, 1, 2}, {2, 6, 2}, "rock"), fill({3, 6, 2}, {7, 6, 2}, "plank")});
  Engine sim(scene);
  EXPECT_TRUE(of_kind(settle(sim), Event::Kind::broke).empty());
  const auto amendment = [&](const auto& change) {
    std::vector<MaterialSpec> specs;
    for (const MaterialId each : scene.materials.ids()) specs.push_back(scene.materials.spec(each));
    change(*std::ranges::find(specs, "plank", &MaterialSpec::name));
    return Amend{{}, std::make_shared<Scene>(Scene{.bounds = scene.bounds, .materials = Materials(specs)})};
  };
  EXPECT_THROW(edit(sim, amendment([](MaterialSpec& plank) { plank.kind = Kind::powder; })), std::invalid_argument);
  edit(sim, amendment([](MaterialSpec& plank) { plank.span = 2; }));
  settle(sim);
  EXPECT_EQ(name_at(sim, {7, 6, 2}), "air");
}

}  // namespace
}  // namespace cairn::sim
