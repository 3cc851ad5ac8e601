// Avatars, queries and the terms of edits, as clients meet them.
#include <random>

#include "client/avatars/avatars.hpp"
#include "tests/server/played.hpp"

namespace cairn::server {
namespace {

using namespace std::chrono_literals;
using v1::Refusal;

constexpr sim::Intent going_east{.x = sim::Intent::full};

TEST_F(Played, OthersSeeAnAvatarEnterMoveAndLeaveAndHearNothingWhileItStands) {
  const Player ada = walk_in("ada"), watcher = enter(), plain = join();
  send(ada, request::input({.x = 127, .yaw = 200, .pitch = -20}));
  tick(20);
  send(ada, request::input({.yaw = 200, .pitch = -20}));
  settle();
  tick(12);
  const sim::AvatarReport& seen = watcher->avatars.at(ada->own.id());
  EXPECT_EQ(std::tuple(seen.name, seen.intent.yaw, seen.intent.pitch), std::tuple("ada", 200, -20));
  EXPECT_NEAR(seen.walker.position.in_cells().x, place_of(ada).x, 1.0 / 64);
  EXPECT_GT(place_of(ada).x, 4);
  EXPECT_EQ(sim::Point::of(place_of(ada)).x, ada->own.x());
  EXPECT_TRUE(ada->avatars.empty());
  EXPECT_EQ(plain->avatar_bytes, 0U);
  const std::size_t bytes = watcher->avatar_bytes + ada->avatar_bytes;
  tick(20);
  EXPECT_EQ(watcher->avatar_bytes + ada->avatar_bytes, bytes);
  EXPECT_TRUE(source->at_rest());
  ada->gone = true;
  tick(3);
  EXPECT_TRUE(watcher->avatars.empty());
}

TEST_F(Played, AClientThatMissesMessagesOrMovesItsRegionEndsWithTheRightAvatars) {
  std::vector<Player> walkers;
  walkers.reserve(6);
  for (int i = 0; i < 6; ++i) walkers.push_back(walk_in());
  const Player watcher = enter();
  std::mt19937 random(1);
  const auto any = [&] { return static_cast<int>(random() % 255) - 127; };
  sim::Box region = bounds;
  for (int round = 0; round < 40; ++round) {
    for (const Player& walker : walkers) send(walker, request::input({any(), any()}));
    region = random() % 2 == 0 ? bounds : sim::Box{{0, -8, -48}, bounds.high};
    send(watcher, request::with_avatars(request::subscribe(region)));
    watcher->backlog = random() % 2;
    if (watcher->backlog == 0) watcher->unwritten.reset();
    tick(3);
  }
  for (const Player& walker : walkers) send(walker, request::input({}));
  watcher->backlog = 0;
  watcher->unwritten.reset();
  tick(20);
  for (const Player& walker : walkers) {
    ASSERT_EQ(watcher->avatars.contains(walker->own.id()), place_of(walker).x >= region.low.x);
    if (place_of(walker).x < region.low.x) continue;
    EXPECT_NEAR(watcher->avatars.at(walker->own.id()).walker.position.in_cells().z, place_of(walker).z, 1.0 / 64);
  }
}

TEST_F(Played, NothingThatAPlayerSendsMovesItFasterOrMovesAnother) {
  const Player cheat = walk_in(), victim = walk_in();
  EXPECT_EQ(refusal_of(cheat, request::spawn_avatar(sim::Vector3{9, 30, 9})), Refusal::REASON_FORBIDDEN);
  EXPECT_EQ(refusal_of(cheat, request::move_avatar(cheat->own.id(), sim::Vector3{9, 30, 9})),
            Refusal::REASON_FORBIDDEN);
  EXPECT_EQ(refusal_of(cheat, request::remove_avatar(victim->own.id())), Refusal::REASON_FORBIDDEN);
  EXPECT_EQ(refusal_of(cheat, proto::make_request(sim::Reset{})), Refusal::REASON_FORBIDDEN);
  EXPECT_EQ(refusal_of(cheat, request::input({.x = 128})), Refusal::REASON_OUT_OF_RANGE);
  EXPECT_EQ(refusal_of(cheat, request::input(going_east, source->tick() + 50)), Refusal::REASON_OUT_OF_RANGE);
  EXPECT_EQ(refusal_of(enter(), request::input(going_east)), Refusal::REASON_NO_AVATAR);
  v1::ClientMessage as_victim = request::spawn_avatar();
  as_victim.set_player(victim->standing.player);
  EXPECT_EQ(ask(cheat, as_victim).ack().avatar(), cheat->own.id());

  v1::ClientMessage input = request::input({.x = 127, .z = 127});
  input.mutable_input()->set_avatar(victim->own.id());
  for (int i = 0; i < 20; ++i, tick()) {
    for (int more = 0; more < 10; ++more) send(cheat, input);
  }
  EXPECT_EQ(cheat->replies.back().refusal().reason(), Refusal::REASON_TOO_FAST);
  EXPECT_NEAR(std::hypot(place_of(cheat).x - 0.5, place_of(cheat).z - 0.5), 4.25, 0.25);
  EXPECT_EQ(place_of(victim), (sim::Vector3{0.5, 0, 0.5}));
}

TEST_F(Played, AnInputWaitsForItsTickAndATapOfJumpIsNotLost) {
  const Player player = walk_in();
  send(player, request::input(going_east, source->tick() + 6));
  tick(5);
  EXPECT_EQ(place_of(player).x, 0.5);
  tick(3);
  EXPECT_GT(place_of(player).x, 0.5);
  EXPECT_EQ(std::pair(player->own.input(), player->own.early()), std::pair(number, 5));
  send(player, request::input({.jump = true}));
  send(player, request::input({}));
  tick(5);
  EXPECT_GT(place_of(player).y, 0.5);
}

TEST_F(Played, ASubjectsAvatarQuotaAndOozesFollowItToAnotherConnection) {
  std::vector<sim::MaterialSpec> specs = sim::builtin_materials();
  specs.push_back({.name = "zooid", .absorbs = "oil"});
  sim::Scene scene = yard();
  scene.materials = sim::Materials(specs);
  serve(scene);
  const Player first = walk_in("ada");
  const std::uint32_t ooze = ask(first, request::spawn_ooze({20, 0, 20}, id("zooid"), 8)).ack().ooze();
  const std::uint32_t avatar = first->own.id();
  const Player second = walk_in("ada");
  EXPECT_EQ(std::pair(first->own.id(), second->own.id()), std::pair(0U, avatar));
  EXPECT_EQ(refusal_of(first, request::input(going_east)), Refusal::REASON_NO_AVATAR);
  first->gone = true;
  EXPECT_EQ(refusal_of(enter("bob"), request::steer_ooze(ooze, 1, 0)), Refusal::REASON_FORBIDDEN);
  EXPECT_TRUE(ask(second, request::steer_ooze(ooze, 1, 0)).has_ack());
  for (int i = 0; i < settings.edits_per_second; ++i) ask(second, request::fill({{9, 0, 9}, {9, 0, 9}}, sim::air));
  EXPECT_EQ(refusal_of(enter("ada"), request::fill({{9, 0, 9}, {9, 0, 9}}, sim::air)), Refusal::REASON_TOO_FAST);
  for (int more = 0; more < limits::clients_per_subject; ++more) enter("ada");
  EXPECT_TRUE(second->gone);
}

TEST_F(Played, OfTwoWhoDigOneBlockOneGetsItAndTheOtherIsRefused) {
  const Player one = enter(), other = enter();
  const sim::Box block{{5, 0, 5}, {5, 0, 5}};
  ask(one, request::fill(block, id("stone")));
  const auto dig = request::reporting_removed(request::expecting(request::fill(block, sim::air), block, {id("stone")}));
  send(one, dig);
  EXPECT_EQ(refusal_of(other, dig), Refusal::REASON_UNEXPECTED);
  const v1::Amount got = one->replies.back().ack().removed().at(0);
  EXPECT_EQ(std::pair(got.material(), got.amount()), (std::pair<std::uint32_t, std::uint64_t>(id("stone"), 1)));
  EXPECT_EQ(refusal_of(one, request::expecting(dig, bounds, {sim::air})), Refusal::REASON_TOO_LARGE);
  EXPECT_EQ(refusal_of(one, request::expecting(dig, bounds.grown(1), {sim::air})), Refusal::REASON_OUTSIDE_WORLD);
  EXPECT_EQ(refusal_of(one, request::fill(block, id("water"), 0, 256)), Refusal::REASON_OUT_OF_RANGE);
}

TEST_F(Played, WithAReachPlayersEditOnlyNearTheirAvatars) {
  sim::Scene scene = yard();
  scene.players.avatars.reach = 5;
  serve(scene);
  const Player player = walk_in();
  const auto build = [&](const Player& who, int far) {
    return refusal_of(who, request::fill({{2, 0, 0}, {far, 1, 0}}, id("wood")));
  };
  EXPECT_EQ(build(player, 5), Refusal::REASON_UNSPECIFIED);
  EXPECT_EQ(build(player, 6), Refusal::REASON_OUT_OF_REACH);
  EXPECT_EQ(build(enter(), 3), Refusal::REASON_NO_AVATAR);
  EXPECT_EQ(build(join(), 30), Refusal::REASON_UNSPECIFIED);
  EXPECT_EQ(refusal_of(player, request::explode({0, 1, 9}, 2, 10)), Refusal::REASON_OUT_OF_REACH);
}

TEST_F(Played, RaysAndBoxesFindCellsAndOthersAvatarsAndOnlyOperatorsLearnSubjects) {
  const Player asker = walk_in("ada"), other = walk_in("bob"), admin = join();
  ask(admin, request::move_avatar(other->own.id(), sim::Vector3{6, 0, 0.5}));
  const v1::Hit hit = ask(asker, request::cast_ray({0.5, 1.6, 0.5}, {1, 0, 0}, 50)).hit();
  EXPECT_EQ(std::pair(hit.kind(), hit.id()), std::pair(v1::Hit::KIND_AVATAR, other->own.id()));
  EXPECT_EQ(ask(asker, request::cast_ray({0.5, 1.6, 0.5}, {0, -1, 0}, 50)).hit().cell().y(), -1);
  EXPECT_EQ(refusal_of(asker, request::cast_ray({}, {1, 0, 0}, 257)), Refusal::REASON_OUT_OF_RANGE);
  const v1::Contents contents = ask(asker, request::ask_box({{4, -1, 0}, {7, 3, 1}})).contents();
  EXPECT_EQ(contents.cells().at(0).amount(), 8U);
  ASSERT_EQ(contents.avatars_size(), 1);
  EXPECT_EQ(refusal_of(asker, request::ask_box(bounds)), Refusal::REASON_TOO_LARGE);
  const v1::ClientMessage who = request::ask_players({contents.avatars(0).player(), 999});
  const v1::Players told = ask(asker, who).players();
  ASSERT_EQ(told.players_size(), 1);
  EXPECT_EQ(std::pair(told.players(0).name(), told.players(0).subject()),
            (std::pair<std::string, std::string>("bob", "")));
  EXPECT_EQ(ask(admin, who).players().players(0).subject(), "bob");
}

/// The C++ kit's avatars behind a line that takes 150 ms there and back, on a clock of its own.
class Delayed {
 public:
  using Time = client::Avatars::Time;

  Delayed(Player peer, const Time& now) : peer_(std::move(peer)), now_(now) {
    peer_->overhear = [this](const v1::ServerMessage& message) { down_.emplace_back(now_ + 75ms, message); };
  }

  std::uint64_t send(v1::ClientMessage request) {
    request.set_number(++number_);
    avatars.sent(request, now_);
    up_.emplace_back(now_ + 75ms, std::move(request));
    return number_;
  }
  void deliver(Inbox& inbox) {
    for (; !up_.empty() && up_.front().first <= now_; up_.pop_front()) inbox.push({peer_, up_.front().second, now_});
    for (; !down_.empty() && down_.front().first <= now_; down_.pop_front()) {
      cells_.apply(down_.front().second);
      avatars.hear(down_.front().second, now_);
    }
  }

 private:
  Player peer_;
  const Time& now_;
  std::deque<std::pair<Time, v1::ClientMessage>> up_;
  std::deque<std::pair<Time, v1::ServerMessage>> down_;
  client::Mirror cells_{v1::CHANNEL_CELLS};
  proto::BodyMirror bodies_;
  std::uint64_t number_ = 0;

 public:
  client::Avatars avatars{cells_.chunks(), bodies_, std::bind_front(&Delayed::send, this)};
};

TEST_F(Played, At150MsOfDelayTheOwnAvatarAnswersAtOnceAndBothItAndOthersMoveSmoothly) {
  sim::Scene scene = yard();
  scene.edits.push_back({0, sim::Fill{{{12, 0, -9}, {12, 3, 9}}, id("stone")}});
  serve(scene);
  const Player walking = greet(v1::ROLE_PLAYER);
  Delayed walker(walking, now), watcher(greet(v1::ROLE_PLAYER), now);
  for (Delayed* line : {&walker, &watcher}) line->send(request::with_avatars(request::subscribe(bounds)));
  walker.send(request::spawn_avatar());
  int frames = 0;
  const auto play = [&](
                        std::chrono::milliseconds time, const std::function<void()>& draw = [] {}) {
    for (const auto end = now + time; now < end; now += 5ms, draw()) {
      for (Delayed* line : {&walker, &watcher}) line->deliver(inbox);
      if (frames++ % 10 == 0) tick();
      walker.avatars.own_pose(now);
    }
  };
  const auto own_x = [&] { return walker.avatars.own_pose(now).value().position.x; };
  const auto seen_x = [&] { return watcher.avatars.pose_of(walking->standing.avatar, now).position.x; };
  play(1500ms);
  walker.avatars.steer(going_east, now);
  play(100ms);
  EXPECT_GT(own_x(), 0.5);
  EXPECT_EQ(walker.avatars.own()->walker.position.in_cells().x, 0.5);
  play(700ms, [&] { seen_x(); });
  std::array last{own_x(), seen_x()};
  play(1500ms, [&] {
    const std::array next{own_x(), seen_x()};
    for (std::size_t i = 0; i < 2; ++i) ASSERT_NEAR((next[i] - last[i]) * 200, 4.5, 1) << i;
    last = next;
  });
  play(1500ms, [&] { ASSERT_LE(own_x(), 11.701); });
  EXPECT_NEAR(own_x(), place_of(walking).x, 0.001);
  EXPECT_NEAR(seen_x(), 11.7, 0.02);
}

}  // namespace
}  // namespace cairn::server
