#include <random>

#include "sim/avatars/footings.hpp"
#include "sim/queries/rays.hpp"
#include "tests/sim/walkers.hpp"

namespace cairn::sim {
namespace {

constexpr Intent eastward{.x = Intent::full};

TEST(Avatars, WalkAtTheirSpeedStepUpOneBlockAndStopAtTwo) {
  Engine sim(site({32, 16, 8}, {fill({16, 1, 0}, {31, 1, 7}, "rock"), fill({22, 2, 0}, {22, 3, 7}, "rock")}));
  const ObjectId id = spawn(sim, {1.5, 1, 4});
  steer(sim, id, eastward);
  run(sim, 10);
  const double from = place_of(sim, id).x;
  run(sim, 20);
  EXPECT_NEAR(place_of(sim, id).x - from, 4.5, 0.01);
  settle(sim);
  EXPECT_NEAR(place_of(sim, id).x, 21.7, 0.001);
  EXPECT_EQ(place_of(sim, id).y, 2);
}

TEST(Avatars, OneThatStandsLetsTheWorldSleepAndFallsWhenItsFloorGoes) {
  Engine sim(site({16, 32, 16}, {fill({4, 1, 4}, {4, 12, 4}, "pier")}));
  const ObjectId id = spawn(sim, {4.5, 13, 4.5});
  settle(sim, 40);
  edit_as(sim, 7, fill({4, 1, 4}, {4, 12, 4}, "air"));
  const std::vector<Event> falls = of_kind(settle(sim), Event::Kind::fell);
  ASSERT_EQ(falls.size(), 1U);
  EXPECT_NEAR(falls[0].speed, std::sqrt(2 * 9.81 * 12), 1);
  EXPECT_EQ(std::pair(falls[0].avatar, falls[0].author), std::pair(id, Author{7}));
  EXPECT_EQ(place_of(sim, id).y, 1);
}

TEST(Avatars, OneThatGoesDownWithItsFloorFallsOnceAsItLands) {
  Engine sim(site({16, 24, 16}, {fill({4, 1, 4}, {4, 11, 4}, "pier"), fill({3, 12, 3}, {5, 12, 5}, "iron")}));
  spawn(sim, {4.5, 13, 4.5});
  edit_as(sim, 7, fill({4, 1, 4}, {4, 11, 4}, "air"));
  const std::vector<Event> falls = of_kind(settle(sim), Event::Kind::fell);
  ASSERT_EQ(falls.size(), 1U);
  EXPECT_NEAR(falls[0].speed, std::sqrt(2 * 9.81 * 11), 2.5);
  EXPECT_EQ(falls[0].author, 7U);
}

TEST(Avatars, ArePushedOutOfWhatIsBuiltOnThem) {
  Engine sim(site({16, 16, 16}));
  const ObjectId id = spawn(sim, {8.5, 1, 8.5});
  edit(sim, fill({5, 1, 5}, {11, 6, 11}, "pier"));
  settle(sim);
  sim.avatar(id)->walker.extent().cells().for_each_cell(
      [&](CellPos pos) { EXPECT_EQ(name_at(sim, pos), "air") << pos; });
}

TEST(Avatars, GetThroughNoRoofByBuryingThemselvesAndClimbOutOfSand) {
  for (const Edit& burial : std::vector<Edit>{put({8, 1, 8}, "sand"), fill({6, 1, 6}, {10, 2, 10}, "pier"),
                                              Launch{{{8, 1, 8}, {8, 1, 8}}, id("iron")}}) {
    for (const int room : {0, 4}) {
      Engine sim(site({16, 16, 16}, {fill({0, 1, 0}, {15, 3, 15}, "rock"),
                                     fill({8 - room, 1, 8 - room}, {8 + room, 2, 8 + room}, "air")}));
      const ObjectId id = spawn(sim, {8.5, 1, 8.5});
      edit_as(sim, 1, burial);
      run(sim, 30);
      EXPECT_LT(place_of(sim, id).y, 2);
      if (room == 0) continue;
      EXPECT_EQ(name_at(sim, sim.avatar(id)->walker.position.holder()), "air");
    }
  }
  Engine sim(site({3, 32, 3}, {fill({0, 12, 0}, {2, 17, 2}, "sand")}));
  const ObjectId id = spawn(sim, {1.5, 1, 1.5});
  settle(sim);
  EXPECT_EQ(place_of(sim, id).y, 7);
}

TEST(Avatars, AreNotThrownByTheirOwnBlasts) {
  Engine sim(site({16, 16, 16}));
  const ObjectId id = spawn(sim, {8.5, 1, 8.5});
  for (const Author author : {1, 2}) {
    EXPECT_EQ(of_kind(edit_as(sim, author, Explode{{8, 1, 8}, 8, 9}).events, Event::Kind::struck).size(), 1U);
    EXPECT_EQ(place_of(sim, id).y > 1, author == 2);
  }
}

TEST(Avatars, BarEachOthersWay) {
  Engine sim(site({16, 8, 8}));
  const ObjectId walker = spawn(sim, {2, 1, 4}), stander = spawn(sim, {6, 1, 4}, 2);
  steer(sim, walker, eastward);
  run(sim, 40);
  EXPECT_NEAR(place_of(sim, walker).x, 5.4, 0.01);
  edit(sim, RemoveAvatar{{}, stander});
  run(sim, 20);
  EXPECT_GT(place_of(sim, walker).x, 8);
}

TEST(Avatars, FloatAndDrownOnlyIfTheyDive) {
  Engine sim(site({8, 16, 8}, {fill({0, 1, 0}, {7, 6, 7}, "water")}));
  const ObjectId id = spawn(sim, {4, 2, 4});
  EXPECT_TRUE(of_kind(settle(sim), Event::Kind::drowning).empty());
  EXPECT_EQ(sim.avatar(id)->walker.stance, Stance::swimming);
  EXPECT_GT(place_of(sim, id).y + 1.6, 7);
  steer(sim, id, {.dive = true});
  EXPECT_TRUE(of_kind(events_in(sim, 190), Event::Kind::drowning).empty());
  EXPECT_GE(of_kind(events_in(sim, 60), Event::Kind::drowning).size(), 3U);
}

TEST(Avatars, AreSweptOffByAFlood) {
  Engine sim(site({48, 16, 4}, {fill({0, 1, 0}, {11, 8, 3}, "water"), fill({12, 1, 0}, {12, 9, 3}, "rock")}));
  const ObjectId id = spawn(sim, {16, 1, 2});
  edit(sim, fill({12, 1, 0}, {12, 9, 3}, "air"));
  run(sim, 100);
  EXPECT_GT(place_of(sim, id).x, 21);
}

TEST(Avatars, RideABody) {
  Engine sim(site({40, 16, 12}, {fill({0, 1, 0}, {39, 4, 11}, "water")}));
  const ObjectId raft = edit(sim, Launch{{{3, 5, 3}, {8, 5, 8}}, id("tile")}).spawned.front();
  run(sim, 40);
  const ObjectId rider = spawn(sim, {6, 6.2, 6});
  run(sim, 30);
  for (int push = 0; push < 60; ++push) edit(sim, Push{raft, {3, 0, 0}});
  const Vector3 deck = bodies_of(sim).at(0).position;
  EXPECT_GT(deck.x, 9);
  EXPECT_NEAR(place_of(sim, rider).x, deck.x, 0.3);
  EXPECT_EQ(sim.avatar(rider)->support.body, raft);
}

TEST(Avatars, BringDownAWeakBridgeAndAreBlamedForIt) {
  for (const double weight : {0.08, 12.0}) {
    Scene scene = site({24, 16, 5}, {fill({0, 1, 0}, {5, 5, 4}, "rock"), fill({16, 1, 0}, {23, 5, 4}, "rock"),
                                     fill({6, 5, 2}, {15, 5, 2}, "plank")});
    scene.players.avatars.weight = weight;
    Engine sim(scene);
    settle(sim);
    const ObjectId id = spawn(sim, {2.5, 6, 2.5}, 3);
    steer(sim, id, {.x = 50});
    const std::vector<Event> broke = of_kind(settle(sim), Event::Kind::broke);
    EXPECT_EQ(broke.empty(), weight < 1);
    EXPECT_EQ(place_of(sim, id).y == 6, weight < 1);
    for (const Event& event : broke) EXPECT_EQ(event.author, 3U);
  }
}

TEST(Avatars, AreToldWhoBurnsStrikesOrBlastsThem) {
  Engine sim(site({32, 16, 16}, {fill({2, 1, 2}, {9, 1, 3}, "timber")}));
  const ObjectId on_wood = spawn(sim, {8.5, 2, 3}), in_the_open = spawn(sim, {24, 1, 10}, 2);
  const auto first = [](const std::vector<Event>& events, Event::Kind kind) {
    const Event event = of_kind(events, kind).at(0);
    return std::pair(event.avatar, event.author);
  };
  edit_as(sim, 5, Ignite{{{2, 1, 2}, {3, 1, 3}}});
  EXPECT_EQ(first(settle(sim), Event::Kind::burned), std::pair(on_wood, Author{5}));
  edit_as(sim, 6, Launch{{{16, 2, 9}, {17, 3, 10}}, id("iron"), 0, {25, 0, 0}});
  EXPECT_EQ(first(settle(sim), Event::Kind::struck), std::pair(in_the_open, Author{6}));
  EXPECT_GT(place_of(sim, in_the_open).x, 25);
  const CellPos near = sim.avatar(on_wood)->walker.position.holder() + CellPos{0, 1, 2};
  EXPECT_EQ(first(edit_as(sim, 7, Explode{near, 3, 20}).events, Event::Kind::struck), std::pair(on_wood, Author{7}));
}

TEST(Avatars, ComeBackWhereTheyLeftUnlessForgotten) {
  Scene scene = site({32, 8, 8});
  scene.players.avatars.spawn = Box{{2, 1, 2}, {2, 5, 2}};
  Engine sim(scene);
  const auto join = [&] { return edit(sim, SpawnAvatar{{}, 1}).spawned.front(); };
  ObjectId id = join();
  EXPECT_EQ(join(), id);
  edit(sim, MoveAvatar{{}, id, Vector3{20, 1, 4}});
  edit(sim, RemoveAvatar{{}, id});
  EXPECT_EQ(place_of(sim, id = join()), (Vector3{20, 1, 4}));
  edit(sim, RemoveAvatar{{}, id, true});
  EXPECT_EQ(place_of(sim, id = join()), (Vector3{2.5, 1, 2.5}));

  edit(sim, fill({10, 1, 0}, {16, 3, 7}, "rock"));
  edit(sim, MoveAvatar{{}, id, Vector3{13, 1, 4}});
  EXPECT_EQ(place_of(sim, id).y, 4);
  edit(sim, RemoveAvatar{{}, id});
  edit(sim, fill({10, 4, 0}, {16, 6, 7}, "rock"));
  EXPECT_EQ(place_of(sim, join()), (Vector3{2.5, 1, 2.5}));
}

class AvatarSeeds : public testing::TestWithParam<int> {
 protected:
  int between(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }
  Intent any_intent() { return {between(-127, 127), between(-127, 127), between(0, 1) == 0, between(0, 3) == 0}; }

 private:
  std::mt19937 random_{static_cast<unsigned>(GetParam())};
};
INSTANTIATE_TEST_SUITE_P(Seeds, AvatarSeeds, testing::Range(1, 7));

TEST_P(AvatarSeeds, NoInputsTakeOneThroughAWallIntoTheAirOrBeyondItsSpeed) {
  std::vector<Edit> yard{fill({12, 1, 0}, {12, 5, 15}, "rock")};
  for (int i = 0; i < 20; ++i) yard.emplace_back(put({between(3, 11), 1, between(3, 15)}, "rock"));
  Engine sim(site({24, 16, 16}, yard));
  ObjectId id = spawn(sim, {1, 1, 1});
  WorldFootings ground(sim.world());
  for (int tick = 0; tick < 600; ++tick) {
    const Vector3 from = place_of(sim, id);
    std::vector<Edit> edits;
    for (int i = between(0, 3); i > 0; --i) edits.emplace_back(SteerAvatar{{}, id, any_intent()});
    const bool rejoins = between(0, 9) == 0;
    if (rejoins) edits.insert(edits.end(), {RemoveAvatar{{}, id}, SpawnAvatar{{}, 1}});
    const TickResult result = sim.step(edits);
    if (rejoins) id = result.spawned.back();
    const Vector3 to = place_of(sim, id);
    ASSERT_LE(std::hypot(to.x - from.x, to.z - from.z), 4.5 / 20 + 0.001);
    ASSERT_LT(to.x, 12);
    ASSERT_LT(to.y, 2 + 1.5);
    sim.avatar(id)->walker.extent().cells().for_each_cell([&](CellPos pos) { ASSERT_FALSE(ground.at(pos).solid); });
  }
}

TEST_P(AvatarSeeds, PlayIsTheSameOnAnyThreadsAwakeOrAsleepAndAcrossASave) {
  Scene scene = site({40, 20, 24}, {fill({0, 1, 0}, {9, 3, 23}, "water"), fill({10, 1, 0}, {10, 4, 23}, "pier"),
                                    fill({20, 1, 8}, {20, 4, 15}, "timber"), fill({16, 5, 8}, {24, 5, 15}, "timber")});
  scene.players.avatars.weight = 2;
  Engine plain(scene);
  auto other = std::make_unique<Engine>(scene, Settings{2});
  std::vector<ObjectId> ids;
  for (int tick = 0; tick < 200; ++tick) {
    const CellPos pos{between(6, 30), between(1, 7), between(4, 19)};
    Edit change = SpawnAvatar{{}, static_cast<Author>(tick + 1), Point::corner(pos).in_cells()};
    if (tick >= 6) change = SteerAvatar{{}, ids[between(0, 5)], between(0, 1) == 0 ? any_intent() : Intent{}};
    if (tick % 20 == 10)
      change = std::array<Edit, 4>{Explode{pos, 3, 30}, Ignite{Box::around(pos, 1)},
                                   fill(pos, pos + CellPos{2, 1, 2}, "plank"),
                                   Launch{{pos, pos + up}, id("tile"), 0, {4, 2, 0}}}[between(0, 3)];
    if (tick % 37 == 36) other = restored(*other, {2});
    if (tick % 11 == 0) other->wake_everything();
    const TickResult one = edit_as(plain, tick % 5 + 1, change), two = edit_as(*other, tick % 5 + 1, change);
    if (tick < 6) ids.push_back(one.spawned.front());
    ASSERT_EQ(plain.hash(), other->hash()) << tick;
    ASSERT_EQ(one.deeds, two.deeds) << tick;
  }
}

TEST(Rays, MeetTheFirstOfCellsBodiesAndAvatars) {
  Engine sim(site({32, 16, 8}, {fill({28, 1, 0}, {28, 4, 7}, "rock"), fill({0, 1, 0}, {31, 1, 0}, "rock")}));
  const ObjectId avatar = spawn(sim, {20, 1, 4.5});
  const ObjectId body = edit(sim, Launch{{{10, 2, 4}, {10, 2, 4}}, id("iron")}).spawned.front();
  const auto cast = [&](Ray ray) { return cast_ray(ray, sim.world(), sim.objects()); };
  Ray ray{{2, 2.5, 4.5}, {3, 0, 0}};
  EXPECT_EQ(std::tuple(cast(ray)->id, cast(ray)->material, cast(ray)->distance), std::tuple(body, id("iron"), 8.0));
  ray.skip_bodies = true;
  EXPECT_EQ(cast(ray)->id, avatar);
  EXPECT_NEAR(cast(ray)->distance, 17.7, 0.001);
  ray.ignored = avatar;
  EXPECT_EQ(std::tuple(cast(ray)->cell, cast(ray)->normal), std::tuple(CellPos{28, 2, 4}, Vector3{-1, 0, 0}));
  ray.distance = 25.9;
  EXPECT_FALSE(cast(ray));
  EXPECT_EQ(cast({{3.5, 100, 3.5}, {0, -1, 0}})->distance, 99);
  EXPECT_FALSE((Ray{{}, {}}.is_in_range() || Ray{{NAN, 0, 0}, {1, 0, 0}}.is_in_range()));
}

}  // namespace
}  // namespace cairn::sim
