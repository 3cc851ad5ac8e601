// The stream of liquids' velocities: in a service, and through the real program.
#include "tests/server/running.hpp"
#include "tests/server/served.hpp"

namespace cairn::server {
namespace {

class FlowChannel : public Served {
 protected:
  /// Across four chunks.
  static constexpr sim::Box basin{{-8, 26, -3}, {15, 37, 2}};

  void SetUp() override { serve(basin); }
  static v1::ClientMessage with_flow(const sim::Box& region) {
    return request::subscribe(region, false, false, false, true);
  }
  Player watch() {
    Player player = greet();
    ask(player, with_flow(basin));
    return player;
  }
  void flood(const Player& player) { ask(player, request::fill({basin.low, {-3, 35, 2}}, id("water"))); }

  /// Returns how many chunks of the region have liquid that moves.
  int expect_flow_mirrored(const Player& player, const sim::Box& region = basin) {
    int moving = 0;
    EXPECT_EQ(player->tick.pending_chunks(), 0U);
    EXPECT_EQ(player->flow.mismatches(), 0U);
    basin.for_each_chunk([&](sim::ChunkPos pos) {
      sim::Chunk map;
      if (region.reaches(pos)) source->simulation()->map_flow(pos, map);
      EXPECT_EQ(player->flow.chunk(pos).checksum(), map.checksum()) << "at tick " << source->tick();
      moving += map.checksum() != 0 ? 1 : 0;
    });
    return moving;
  }
};

TEST_F(FlowChannel, AMirrorEqualsTheEnginesMapThroughAFloodAndIsBlankAtRest) {
  const Player player = watch();
  flood(player);
  int most_moving = 0;
  for (int i = 0; i < 20'000 && !player->tick.at_rest() && !HasFailure(); ++i) {
    tick();
    most_moving = std::max(most_moving, expect_flow_mirrored(player));
  }
  EXPECT_GE(most_moving, 4);
  ASSERT_TRUE(player->tick.at_rest());
  for (const auto& [pos, chunk] : player->flow.chunks()) EXPECT_EQ(chunk.checksum(), 0U);
}

TEST_F(FlowChannel, OneWhoJoinsLateOrFallsBehindOrAsksAgainIsSentSnapshots) {
  flood(join(basin));
  tick(5);
  const Player player = watch();
  EXPECT_GT(expect_flow_mirrored(player), 0);

  player->backlog = settings.buffer_bytes();
  tick(3);
  player->backlog = 0;
  tick();
  EXPECT_GT(expect_flow_mirrored(player), 0);

  player->flow.clear();
  basin.for_each_chunk([&](sim::ChunkPos pos) { send(player, request::resend(pos, v1::CHANNEL_FLOW)); });
  tick();
  EXPECT_GT(expect_flow_mirrored(player), 0);
}

TEST_F(FlowChannel, ChunksThatLeaveTheRegionAreUnloaded) {
  const Player player = watch();
  flood(player);
  tick(8);
  const sim::Box west{basin.low, {-1, 37, 2}};
  ask(player, with_flow(west));
  EXPECT_GT(expect_flow_mirrored(player, west), 0);
  ask(player, request::subscribe(west));
  EXPECT_TRUE(player->flow.chunks().empty());
}

TEST_F(FlowChannel, NothingIsKeptWhileNobodyWatchesAndNothingGoesStale) {
  const Player player = watch();
  flood(player);
  tick(3);
  ask(player, request::subscribe(nowhere));
  tick(5);
  EXPECT_EQ(service->streamer().bytes(), 0U);
  ask(player, with_flow(basin));
  EXPECT_GT(expect_flow_mirrored(player), 0);
}

TEST_F(FlowChannel, AReturningClientIsSentOnlyWhatDiffers) {
  const Player first = watch(), keeper = greet();
  flood(first);
  tick(8);
  ask(keeper, request::admin(v1::Admin::ACTION_PAUSE));
  first->gone = true;

  const Player second = greet();
  second->cells = std::move(first->cells);
  second->flow = std::move(first->flow);
  v1::ClientMessage subscribe = with_flow(basin);
  for (const client::Mirror* mirror : {&second->cells, &second->flow})
    mirror->list_known(subscribe.mutable_subscribe());
  ask(second, subscribe);
  EXPECT_GT(expect_flow_mirrored(second), 0);
  for (const Frame& frame : second->last_frames) EXPECT_EQ(FakePeer::parse(frame).snapshot().checksum(), 0U);
}

TEST_F(FlowChannel, TheWelcomeGivesGravity) {
  const Player player = greet();
  tick();
  EXPECT_EQ(player->replies.at(0).welcome().gravity(), world().materials().climate().gravity);
}

}  // namespace
}  // namespace cairn::server

namespace cairn::test {
namespace {

TEST_F(Cairn, TheClientReadsFlowAndKeepsItThroughAReconnection) {
  const Server server({scene});
  Guest guest(server.game);
  const v1::ClientMessage subscribe = request::subscribe(guest.bounds(), false, false, false, true);
  guest.ask(subscribe);
  guest.ask(request::admin(v1::Admin::ACTION_PAUSE));
  guest.client.send(request::fill({{50, 30, 50}, {50, 30, 50}}, guest.client.material("water")));
  v1::ClientMessage step = request::admin(v1::Admin::ACTION_STEP);
  step.mutable_admin()->set_ticks(3);
  guest.await_tick(guest.ask(step).ack().tick());
  guest.await([&] { return guest.client.in_sync(); });
  sim::CellPos drop{50, 1, 50};
  while (drop.y < 30 && guest.client.cells().at(drop).material == sim::air) ++drop.y;
  EXPECT_EQ(guest.client.flow_at(drop), (std::array{0.0, -1.0, 0.0}));
  EXPECT_EQ(guest.client.flow_at({40, 20, 50}), (std::array{0.0, 0.0, 0.0}));
  EXPECT_EQ(guest.client.mismatches(), 0U);
  EXPECT_EQ(report_of({"admin", "--connect", server.game.text(), "clients"})["clients"][0]["channels"],
            json::array({"cells", "flow"}));

  Guest heir(server.game);
  heir.client.inherit(guest.client);
  EXPECT_EQ(heir.client.flow_at(drop)[1], -1);
  heir.ask(subscribe);
  heir.await([&] { return heir.client.in_sync(); });
  EXPECT_EQ(heir.client.flow_at(drop)[1], -1);
}

TEST_F(Cairn, ABakeHasNoFlow) {
  const std::string bake = folder.path("hut.bake");
  report_of({"run", scene, "--ticks", "10", "--bake", bake});
  const Server server({"--play", bake, "--loop"});
  Guest guest(server.game);
  const std::uint64_t start = guest.ask(request::subscribe(guest.bounds(), false, false, false, true)).ack().tick();
  guest.await([&] {
    for (const auto& [pos, chunk] : guest.client.flow().chunks()) EXPECT_EQ(chunk.checksum(), 0U);
    return guest.client.last_tick().tick() > start + 30 && guest.client.in_sync();
  });
  EXPECT_GT(guest.client.welcome().value_or(v1::Welcome()).gravity(), 0);
}

}  // namespace
}  // namespace cairn::test
