// What is streamed through gateways, against what a client of the world itself is sent.
#include <gmock/gmock.h>

#include "formats/loaders.hpp"
#include "tests/server/relayed.hpp"
#include "tests/sim/memory_swap.hpp"

namespace cairn::server {
namespace {

/// All that a client holds of a region, in a form that can be compared.
using Holdings = std::map<std::string, std::string>;

Holdings holdings_of(const FakePeer& player, const sim::Box& region) {
  Holdings held;
  region.for_each_chunk([&](sim::ChunkPos pos) {
    held[fmt::format("chunk {} {} {}", pos.x, pos.y, pos.z)] =
        fmt::format("{} {} {} {}", player.cells.chunk(pos).checksum(), player.stress.chunk(pos).checksum(),
                    player.heat.chunk(pos).checksum(), player.flow.chunk(pos).checksum());
  });
  for (const auto& [id, body] : player.bodies.bodies()) {
    held[fmt::format("body {}", id)] =
        fmt::format("{} {} {} {}", body.shape->blocks.size(), body.position.x, body.position.y, body.rotation.w);
  }
  for (const v1::Ooze& ooze : player.tick.oozes()) held[fmt::format("ooze {}", ooze.id())] = ooze.ShortDebugString();
  return held;
}

class RelayedStream : public Relayed, public testing::WithParamInterface<int> {
 protected:
  static v1::ClientMessage everything_in(const sim::Box& region) {
    return request::with_avatars(request::subscribe(region, true, true, false, true));
  }
  int between(int least, int most) { return std::uniform_int_distribution(least, most)(random); }
  v1::ClientMessage some_edit() {
    const sim::CellPos foot{between(-44, 38), between(0, 1) * between(0, 40), between(-44, 38)};
    const sim::Box box{foot, foot + sim::CellPos{between(0, 5), between(0, 5), between(0, 5)}};
    const std::array materials{"water", "wood", "stone", "air", "lava"};
    const int kind = between(0, 15);
    if (kind == 0) return request::spawn_ooze(foot, id("zooid"), 20);
    if (kind < 3) return request::launch(box, id("stone"), {3, 8, 0}, {1, 0, 0});
    return request::fill(box, id(materials.at(kind % materials.size())));
  }

  std::mt19937 random{static_cast<std::uint32_t>(GetParam())};
};

TEST_P(RelayedStream, AClientThatIsToldThatItIsUpToDateHasWhatTheWorldsOwnClientHas) {
  bus.random.seed(GetParam());
  std::vector<sim::MaterialSpec> specs = sim::builtin_materials();
  specs.push_back({.name = "zooid", .absorbs = "oil"});
  sim::Scene scene = yard();
  scene.materials = sim::Materials(specs);
  serve(scene);
  // The second can keep hardly a chunk.
  const std::array two{&open_door(), &open_door(256 << 10)};
  bus.loss = 0.02 * GetParam();
  const std::array regions{bounds, sim::Box{{-32, -8, -32}, {-1, 31, 31}}, sim::Box{{0, 0, 0}, {47, 55, 47}}};
  std::array<std::map<std::uint64_t, Holdings>, regions.size()> truth;
  std::vector<Player> direct, relayed;
  std::map<std::uint64_t, std::size_t> region_of;
  int compared = 0;
  for (const sim::Box& region : regions) send(direct.emplace_back(greet(nullptr)), everything_in(region));
  after_tick = [&] {
    for (std::size_t i = 0; i < regions.size(); ++i) {
      if (direct[i]->tick.pending_chunks() == 0) truth[i][source->tick()] = holdings_of(*direct[i], bounds);
    }
  };
  const auto move = [&](const Player& player) {
    const std::size_t region = between(0, regions.size() - 1);
    region_of[send(player, everything_in(regions[region]))] = region;
  };
  std::vector<std::uint64_t> checked_at(6);
  const auto compare = [&] {
    for (std::size_t i = 0; i < relayed.size(); ++i) {
      const v1::Tick& told = relayed[i]->tick;
      if (told.pending_chunks() != 0 || told.subscription() == 0) continue;
      const auto& known = truth[region_of.at(told.subscription())];
      if (!known.contains(told.tick()) || std::exchange(checked_at[i], told.tick()) == told.tick()) continue;
      ASSERT_EQ(holdings_of(*relayed[i], bounds), known.at(told.tick())) << "client " << i << ", tick " << told.tick();
      ++compared;
    }
  };
  for (int step = 0; step < 400 && !HasFailure(); ++step, tick(), compare()) {
    if (step % 20 == 0 && relayed.size() < checked_at.size()) {
      move(relayed.emplace_back(greet(two[relayed.size() % 2])));
      relayed.back()->reads_compact_deltas = relayed.size() % 3 != 0;
    }
    if (step % 3 == 0 && step < 250) send(relayed[between(0, std::ssize(relayed) - 1)], some_edit());
    if (step % 15 == 0) move(relayed[between(0, std::ssize(relayed) - 1)]);
    two[0]->is_frozen = step > 130 && step < 190;
    relayed[0]->backlog = step % 100 > 90 ? settings.buffer_bytes() : 0;
  }
  ask(direct[0], request::admin(v1::Admin::ACTION_PAUSE));
  relayed[0]->backlog = 0;
  bus.loss = 0;
  tick(60);
  std::ranges::fill(checked_at, 0);
  compare();
  EXPECT_THAT(checked_at, testing::Each(source->tick()));
  EXPECT_GT(compared, 60);
  for (const Player& player : relayed) {
    EXPECT_EQ(player->cells.mismatches() + player->stress.mismatches() + player->heat.mismatches() +
                  player->flow.mismatches(),
              0U);
  }
  EXPECT_EQ(two[1]->link_metrics.gaps.Value() > 0, GetParam() > 0);
  EXPECT_LT(two[1]->metrics.stream_memory_bytes.Value(), 256 << 10);
}

TEST_P(RelayedStream, AvatarsEndWhereTheyAreAndEachClientSteersItsOwn) {
  bus.random.seed(GetParam());
  const std::array two{&open_door(), &open_door()};
  bus.loss = 0.03 * GetParam();
  std::vector<Player> players;
  std::vector<std::uint64_t> avatars, inputs(5);
  for (Door* door : {two[0], two[1], two[0], two[1], static_cast<Door*>(nullptr)}) {
    const Player& player = players.emplace_back(greet(door, v1::ROLE_PLAYER, "p" + std::to_string(players.size())));
    watch(player, request::with_avatars(request::subscribe(bounds)));
    avatars.push_back(ask(player, request::spawn_avatar()).ack().avatar());
  }
  for (int step = 0; step < 60; ++step, tick()) {
    const int i = step % 5, most = step < 55 ? 127 : 0;
    inputs[i] = send(players[i], request::input({.x = between(-most, most), .z = between(-most, most), .yaw = step}));
  }
  players[3]->gone = true;
  tick(100);
  bus.loss = 0;
  tick(30);
  EXPECT_EQ(source->simulation()->avatar(avatars[3]), nullptr);
  for (const int i : {0, 1, 2, 4}) {
    EXPECT_EQ(players[i]->own.id(), avatars[i]);
    EXPECT_EQ(players[i]->own.input(), inputs[i]);
    EXPECT_EQ(players[i]->own.x(), source->simulation()->avatar(avatars[i])->walker.position.x);
    ASSERT_EQ(players[i]->avatars.size(), 3U);
    for (const auto& [number, seen] : players[i]->avatars) {
      const sim::Avatar& real = *source->simulation()->avatar(number);
      EXPECT_EQ(proto::AvatarPose::of(seen), proto::AvatarPose::of({.walker = real.walker, .intent = real.intent}));
      EXPECT_EQ(seen.name, real.label);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RelayedStream, testing::Values(0, 1, 2, 5));

TEST_F(Relayed, WithNoLossAClientIsSentTheVeryBytesThatTheWorldsOwnIs) {
  const Player direct = watcher(nullptr), relayed = watcher(&open_door()), plain = watcher(&doors.back());
  const Player direct_plain = watcher(nullptr);
  plain->reads_compact_deltas = direct_plain->reads_compact_deltas = false;
  std::map<const Peer*, std::vector<std::string>> sent;
  for (const Player& player : {direct, relayed, plain, direct_plain}) {
    player->overhear = [&sent, peer = player.get()](v1::ServerMessage message) {
      if (message.has_tick()) message.mutable_tick()->clear_subscription();
      if (message.number() == 0) sent[peer].push_back(message.ShortDebugString());
    };
  }
  send(direct, request::fill({{-40, 0, -40}, {-30, 12, -20}}, id("water")));
  send(direct, request::fill({{20, 20, 20}, {24, 24, 24}}, id("stone")));
  send(direct, request::set_wind(0.5, 0));
  tick(60);
  send(direct, request::fill({{0, 0, 0}, {31, 9, 31}}, id("water")));
  tick(20);
  EXPECT_THAT(sent[relayed.get()], testing::Contains(testing::HasSubstr("data: \"\\006"))) << "no surfaces were sent";
  EXPECT_TRUE(relayed->events.contains(v1::Event::KIND_LANDED));
  for (const auto& [one, other] :
       {std::pair(relayed.get(), direct.get()), std::pair(plain.get(), direct_plain.get())}) {
    for (std::size_t i = 0; i < sent[other].size(); ++i) ASSERT_EQ(sent[one].at(i), sent[other][i]) << i;
    EXPECT_EQ(sent[one].size(), sent[other].size());
  }
  EXPECT_FALSE(sent[plain.get()] == sent[direct.get()]);
}

TEST_F(Relayed, EachChangeIsPublishedOnceHoweverManyWatchAndNotAtAllIfNobodyDoes) {
  const auto flood = [&](int door_count, int each, const sim::Box& region) {
    doors.clear();
    serve(yard());
    const Player boss = greet(nullptr);
    ask(boss, request::admin(v1::Admin::ACTION_PAUSE));
    for (int i = 0; i < door_count * each; ++i) watcher(i % each == 0 ? &open_door() : &doors.back(), region);
    bus.published.clear();
    send(boss, request::fill({{-40, 0, -40}, {-36, 6, -36}}, id("water")));
    send(boss, request::fill({{-34, 20, -34}, {-33, 21, -33}}, id("stone")));
    send(boss, request::admin(v1::Admin::ACTION_RESUME));
    tick(40);
    return std::pair(bytes_published("column"), bytes_published("news"));
  };
  const auto [changes, news] = flood(1, 1, bounds);
  const auto [shared_changes, shared_news] = flood(3, 8, bounds);
  EXPECT_GT(std::min(changes, news), 2000U);
  // The numbers of the messages may have a byte more.
  EXPECT_NEAR(shared_changes, changes, changes / 20.0);
  EXPECT_NEAR(shared_news, news, news / 20.0);
  EXPECT_EQ(flood(2, 2, {{32, 0, 32}, {40, 8, 40}}).first, 0U);
}

TEST_F(Relayed, AFrozenGatewayIsSentNothingMoreAndCatchesUp) {
  const Player slow = watcher(&open_door()), other = watcher(&open_door());
  doors.front().is_frozen = true;
  send(other, request::fill({{-48, 0, -48}, {-20, 20, 47}}, id("water")));
  tick(50);
  const double backlog = link_metrics.backlog_bytes.Value();
  tick(200);
  EXPECT_EQ(link_metrics.gateways_behind.Value(), 1);
  EXPECT_LT(link_metrics.backlog_bytes.Value(), backlog + 4096);
  EXPECT_EQ(other->tick.tick(), source->tick());
  doors.front().is_frozen = false;
  await([&] { return slow->tick.tick() == source->tick() && slow->tick.pending_chunks() == 0; });
  for (const Player& player : {slow, other}) expect_mirrored(player, bounds, false);
  tick(2);
  EXPECT_EQ(link_metrics.gateways_behind.Value(), 0);
}

TEST_F(Relayed, AGatewayFollowsAnExplorerOfAnEndlessWorldAndForgetsWhatIsBehind) {
  serve(formats::load_scene(CAIRN_SOURCE_DIR "/examples/endless.toml"),
        {.threads = 2, .memory_cap = 32 << 20, .swap = std::make_shared<sim::MemorySwap>()});
  Door& door = open_door();
  const Player player = greet(&door);
  for (int x = -3000; x <= 3000; x += 1000) {
    const sim::Box region{{x, world().bounds().low.y, -40}, {x + 63, world().bounds().high.y, 23}};
    watch(player, request::subscribe(region));
    region.for_each_chunk(
        [&](sim::ChunkPos pos) { ASSERT_EQ(player->cells.chunk(pos).checksum(), world().chunk(pos).checksum()); });
    // What is blank is not sent.
    EXPECT_TRUE(std::ranges::none_of(player->cells.chunks(), [](const auto& held) { return held.second.is_blank(); }));
  }
  EXPECT_GT(player->cells.chunks().size(), 9U);
  watch(player, [] {
    v1::ClientMessage nothing;
    nothing.mutable_subscribe();
    return nothing;
  }());
  tick(100);
  EXPECT_EQ(door.link_metrics.columns.Value() + door.metrics.stream_memory_bytes.Value(), 0);
  EXPECT_EQ(service->streamer().bytes(), 0U);
  EXPECT_EQ(door.end.subjects.size(), 4U);
}

/// As for the stress of a structure that is too large to analyse, it makes no snapshot west of x = 0.
struct HalfStuckFeed final : Feed {
  using Feed::Feed;
  [[nodiscard]] bool is_blank(sim::ChunkPos) const override { return false; }
  void order_snapshot(sim::ChunkPos pos) override {
    if (pos.x >= 0) made[pos] = snapshot_of(channel(), pos, sim::Chunk::blank());
  }
  const Snapshot* snapshot(sim::ChunkPos pos) override { return made.contains(pos) ? &made[pos] : nullptr; }

  std::map<sim::ChunkPos, Snapshot> made;
};

TEST_F(Relayed, SnapshotsThatCannotBeMadeKeepNoOthersWaiting) {
  service.reset();
  HalfStuckFeed feed(v1::CHANNEL_CELLS);
  const sim::Box plain{{-100'000, 0, 0}, {31, 31, 639}};
  Publisher publisher(&*relay, {&feed, &feed, &feed, &feed, &feed}, plain);
  after_tick = [&] {
    while (const std::optional<Request> request = lobby->inbox.pop()) {
      if (request->message.has_hello()) publisher.join(request->from);
      request->from->reply(make_frame({}));
      publisher.subscribe(*request->from,
                          Subscription::read(request->message.number(), request->message.subscribe(), plain));
    }
    Outbox outbox;
    publisher.begin_tick();
    publisher.end_tick({}, {{}, {}, BodyFeed(), {}}, outbox);
    outbox.send();
  };
  Door& door = open_door();
  std::vector<Player> stuck;
  // They ask for more than a gateway may have on order.
  for (int x = -640; x > -640 * 25; x -= 640)
    send(stuck.emplace_back(greet(&door)), request::subscribe({{x, 0, 0}, {x + 639, 0, 639}}));
  tick(50);
  watch(greet(&door), request::subscribe({{0, 0, 0}, {0, 0, 0}}));
  for (const Player& player : stuck) EXPECT_EQ(player->tick.pending_chunks(), 400U);
  after_tick = nullptr;
}

TEST_F(Relayed, KnownChunksResendsAndAResetWorkAsTheyDoWithoutAGateway) {
  Door& door = open_door();
  const Player first = greet(&door), second = greet(&door);
  watch(first, request::subscribe(bounds, true));
  ask(first, request::fill({{0, 0, 0}, {3, 3, 3}}, id("stone")));
  tick(3);
  v1::ClientMessage again = request::subscribe(bounds);
  first->cells.list_known(again.mutable_subscribe());
  watch(second, again);
  EXPECT_EQ(second->snapshots, 0);
  ask(second, request::resend({0, 0, 0}));
  await([&] { return second->snapshots == 1; });
  ask(first, request::admin(v1::Admin::ACTION_RESET));
  tick(10);
  expect_mirrored(first, bounds, true);
  EXPECT_EQ(first->cells.at({0, 0, 0}).material, sim::air);
}

TEST_F(Relayed, ThoseWhoWatchTheMostGoWhenAGatewayCanFollowNoMore) {
  serve(sim::Scene{{{0, 0, 0}, {(1 << 16) - 1, 31, 4095}}});
  Door& door = open_door();
  std::vector<Player> greedy;
  for (int x = 0; x < 9 * 4096; x += 4096)
    send(greedy.emplace_back(greet(&door)), request::subscribe({{x, 0, 0}, {x + 4095, 31, 4095}}));
  await([&] {
    EXPECT_LE(door.link_metrics.columns.Value(), limits::columns_per_gateway);
    return std::ranges::any_of(greedy, &FakePeer::gone);
  });
  const Player modest = watcher(&door, {{60'000, 0, 0}, {60'100, 31, 100}});
  EXPECT_FALSE(modest->gone);
}

}  // namespace
}  // namespace cairn::server
