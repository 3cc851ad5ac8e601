// A world, its gateways and their broker, each killed, frozen and cut off.
#include "tests/server/brokers.hpp"
#include "tests/server/failing_disk.hpp"

namespace cairn::test {
namespace {

/// Lays a row of anchors in the sky. Each is refused if it is applied twice, or before the one before it.
class Layer {
 public:
  Layer(const Listener& at, int row) : guest(at.game), row_(row) { guest.watch_all(); }

  [[nodiscard]] sim::Box place(int i) const {
    const sim::CellPos pos{i % 64, 30, 8 * row_ + i / 64};
    return {pos, pos};
  }
  void lay(int count) {
    const sim::MaterialId anchor = guest.client.material("bedrock");
    for (; count > 0; --count, guest.loop.run_for(1ms)) {
      const auto i = static_cast<int>(numbers_.size());
      const v1::ClientMessage edit = request::expecting(request::fill(place(i), anchor), place(i), {sim::air});
      numbers_.push_back(guest.client.send(i == 0 ? edit : request::expecting(edit, place(i - 1), {anchor})));
    }
  }
  [[nodiscard]] int acknowledged() const {
    return static_cast<int>(
        std::ranges::count_if(numbers_, [&](auto number) { return guest.replies.contains(number); }));
  }
  void expect_all_acknowledged() {
    for (const std::uint64_t number : numbers_) ASSERT_TRUE(guest.reply_to(number).has_ack()) << number;
  }

  Guest guest;

 private:
  int row_;
  std::vector<std::uint64_t> numbers_;
};

class GatewayFaults : public Gateways {
 protected:
  void SetUp() override {
    // The river never rests, so there is always something to miss.
    scene = folder.write("river.toml", R"(
      world.size = [64, 32, 64]
      materials.well = { kind = "solid", anchor = true, emits = "water" }
      materials.sink = { kind = "solid", anchor = true, drains = true }
      edit = [{ box = [[2, 6, 20], [2, 6, 44]], material = "well" }, { box = [[60, 0, 0], [60, 0, 63]], material = "sink" }])");
  }
  [[nodiscard]] Words world_on(const std::string& url, const Words& more = {}) const {
    return linked(url, joined({scene, "--data", data, "--tick-rate", "50"}, more));
  }

  /// Each has had all of its edits applied once, and holds what the world does.
  static void expect_caught_up(const Server& world, std::initializer_list<Layer*> layers) {
    int laid = 0;
    for (Layer* layer : layers) {
      layer->expect_all_acknowledged();
      laid += layer->acknowledged();
    }
    Guest witness(world.game);
    const std::uint64_t tick = witness.ask(request::admin(v1::Admin::ACTION_PAUSE)).ack().tick();
    witness.watch_all();
    for (Layer* layer : layers) {
      const client::Client& client = layer->guest.client;
      layer->guest.await([&] { return client.last_tick().tick() == tick && client.in_sync(); });
      EXPECT_EQ(client.mismatches(), 0U);
      witness.bounds().for_each_chunk([&](sim::ChunkPos pos) {
        EXPECT_EQ(client.cells().chunk(pos).checksum(), witness.client.cells().chunk(pos).checksum());
      });
    }
    EXPECT_EQ(metric(world, "edits_total"), laid);
    witness.ask(request::admin(v1::Admin::ACTION_RESUME));
  }
  static void expect_to_tick_on(const Server& world) {
    Guest direct(world.game);
    direct.await_tick(direct.client.welcome()->tick() + 25);
  }

  std::optional<Nats> nats{std::in_place};
};

TEST_F(GatewayFaults, PlayersCatchUpAfterTheBrokerIsKilled) {
  // Through a cable, since the old broker's port may be another test's by then.
  Cable cable(nats->port);
  const Server world(world_on(cable.url()), keyed);
  const GatewayProgram first(linked(cable.url()), keyed), second(linked(cable.url()), keyed);
  Layer ada(first, 0), bob(second, 1);
  for (int round = 0; round < 2; ++round) {
    ada.lay(30);
    bob.lay(30);
    cable.lead_to(1);
    nats.reset();
    ada.lay(30);
    expect_to_tick_on(world);
    cable.lead_to(nats.emplace().port);
    bob.lay(30);
    expect_caught_up(world, {&ada, &bob});
  }
  EXPECT_GT(metric(first, "gateway_gaps_total"), 0);
  EXPECT_GT(metric(first, "link_resends_total"), 0);
}

TEST_F(GatewayFaults, PlayersCatchUpAfterTheBrokerIsFrozen) {
  const Server world(world_on(nats->url()), keyed);
  const GatewayProgram gateway(linked(nats->url()), keyed);
  Layer ada(gateway, 0);
  ada.lay(30);
  nats->signal(SIGSTOP);
  ada.lay(30);
  expect_to_tick_on(world);
  for (const Listener* each : std::array<const Listener*, 2>{&world, &gateway}) each->await_log("lost the connection");
  EXPECT_TRUE(gateway.await_page("/readyz", "not linked"));
  EXPECT_THAT(gateway.get("/healthz"), HasSubstr(" 200 "));
  nats->signal(SIGCONT);
  ada.lay(30);
  expect_caught_up(world, {&ada});
}

TEST_F(GatewayFaults, PlayersCatchUpAfterEitherEndIsCutOff) {
  Cable worlds(nats->port), gateways(nats->port);
  const Server world(world_on(worlds.url()), keyed);
  const GatewayProgram gateway(linked(gateways.url()), keyed);
  Layer ada(gateway, 0);
  ada.lay(30);
  worlds.cut();
  ada.lay(30);
  expect_to_tick_on(world);
  gateways.cut();
  ada.lay(30);
  for (Cable* cable : {&worlds, &gateways}) cable->mend();
  expect_caught_up(world, {&ada});
}

TEST_F(GatewayFaults, AFrozenGatewayHoldsUpNobodyElseAndCatchesUp) {
  const Server world(world_on(nats->url()), keyed);
  const GatewayProgram first(linked(nats->url()), keyed), second(linked(nats->url()), keyed);
  Layer ada(first, 0), bob(second, 1);
  ada.lay(30);
  first.signal(SIGSTOP);
  ada.lay(30);
  ASSERT_TRUE(world.await_page("/metrics", "\ncairn_gateways_behind 1"));
  bob.lay(60);
  bob.expect_all_acknowledged();
  EXPECT_LT(metric(world, "link_backlog_bytes"), 1 << 20);
  first.signal(SIGCONT);
  expect_caught_up(world, {&ada, &bob});
}

TEST_F(GatewayFaults, PlayersWaitForAFrozenWorld) {
  const Server world(world_on(nats->url()), keyed);
  const GatewayProgram gateway(linked(nats->url()), keyed);
  Layer ada(gateway, 0);
  world.signal(SIGSTOP);
  ada.lay(60);
  EXPECT_TRUE(gateway.await_page("/readyz", "not linked"));
  EXPECT_EQ(ada.acknowledged(), 0);
  world.signal(SIGCONT);
  expect_caught_up(world, {&ada});
}

TEST_F(GatewayFaults, PlayersAreToldWhyWhenAnOutageLastsTooLongAndCanComeBack) {
  Cable cable(nats->port);
  const Server world(world_on(cable.url()), keyed);
  const GatewayProgram gateway(linked(cable.url(), {"--link-seconds", "5"}), keyed);
  ASSERT_TRUE(gateway.await_page("/readyz", " 200 "));
  Guest stays(gateway.game);
  stays.ask(request::spawn_avatar());
  cable.lead_to(1);
  nats->signal(SIGKILL);
  await_goodbye(stays);
  const Guest comes(gateway.game);
  for (const v1::Goodbye& goodbye : {stays.goodbye, comes.goodbye}) {
    EXPECT_EQ(goodbye.reason(), v1::Goodbye::REASON_UNAVAILABLE);
    EXPECT_EQ(goodbye.detail(), "the gateway cannot reach its broker");
  }
  cable.lead_to(nats.emplace().port);
  ASSERT_TRUE(gateway.await_page("/readyz", " 200 "));
  // The world had not given the old link up, and the new one ends it.
  EXPECT_EQ(Guest(gateway.game).ask(request::ask_status()).status().clients(), 1U);
  EXPECT_EQ(metric(gateway, "links_lost_total"), 1);
}

TEST_F(GatewayFaults, TheClientsOfAGatewayThatIsKilledOrStoppedLeaveTheWorld) {
  const Server world(world_on(nats->url(), {"--link-seconds", "5"}), keyed);
  GatewayProgram killed(linked(nats->url()), keyed), stopped(linked(nats->url()), keyed);
  Guest ada(killed.game), bob(stopped.game), witness(world.game);
  for (Guest* guest : {&ada, &bob}) guest->ask(request::spawn_avatar());
  const auto avatars = [&] { return witness.client.avatars().others().size(); };
  witness.ask(request::with_avatars(request::subscribe(witness.bounds())));
  witness.await([&] { return avatars() == 2; });
  EXPECT_EQ(stopped.stop(SIGTERM), 0);
  await_goodbye(bob);
  EXPECT_EQ(bob.goodbye.reason(), v1::Goodbye::REASON_SHUTDOWN);
  witness.await([&] { return avatars() == 1; });
  killed.stop(SIGKILL);
  witness.await([&] { return avatars() == 0; });
  EXPECT_EQ(witness.ask(request::ask_status()).status().clients(), 1U);
  EXPECT_EQ(metric(world, "links_lost_total"), 1);
}

TEST_F(GatewayFaults, AWorldThatIsKilledKeepsWhatWasAcknowledgedAndIsSentNothingAgain) {
  const GatewayProgram gateway(linked(nats->url()), keyed);
  std::optional<Server> world(std::in_place, world_on(nats->url()), keyed);
  for (int round = 0; round < 2; ++round) {
    Layer ada(gateway, round);
    ada.lay(20);
    ada.expect_all_acknowledged();
    ada.lay(40 + 17 * round);
    world.reset();
    ada.lay(20);
    world.emplace(world_on(nats->url()), keyed);
    await_goodbye(ada.guest);
    EXPECT_EQ(ada.guest.goodbye.reason(), v1::Goodbye::REASON_UNAVAILABLE);
    EXPECT_THAT(ada.guest.goodbye.detail(), HasSubstr("restarted"));
    Layer again(gateway, round);
    EXPECT_NE(again.guest.client.cells().at(again.place(ada.acknowledged() - 1).low).material, sim::air);
    EXPECT_EQ(metric(*world, "edits_total"), 0);
  }
  Guest last(gateway.game);
  EXPECT_EQ(world->stop(SIGTERM), 0);
  await_goodbye(last);
  EXPECT_EQ(last.goodbye.reason(), v1::Goodbye::REASON_SHUTDOWN);
}

TEST_F(GatewayFaults, NoOneHearsOfAnEditThatIsNotOnDiskButAnAvatarWalksOn) {
  const std::string switch_file = folder.write("switch", std::string(sizeof(DiskSwitch), '\0'));
  DiskSwitch& disk = DiskSwitch::in(switch_file.c_str());
  const Server world(linked(nats->url(), {folder.write("flat.toml", "world.size = [64, 32, 64]"), "--data", data,
                                          "--tick-rate", "20"}),
                     joined(keyed, {"LD_PRELOAD=" CAIRN_FAILING_DISK, "DISK_SWITCH=" + switch_file}));
  const GatewayProgram gateway(linked(nats->url()), keyed);
  Layer ada(gateway, 0);
  ada.guest.ask(request::spawn_avatar(sim::Vector3{8, 0, 50}));
  disk.stalled = true;
  ada.lay(1);
  ada.guest.client.send(request::input({.x = 127}));
  const auto* own = &ada.guest.client.avatars();
  ada.guest.await([&] { return own->own() != nullptr && own->own()->walker.position.holder().x >= 10; });
  EXPECT_EQ(ada.acknowledged(), 0);
  EXPECT_EQ(ada.guest.client.cells().at(ada.place(0).low).material, sim::air);
  disk.heal();
  ada.expect_all_acknowledged();
  ada.guest.await([&] { return ada.guest.client.cells().at(ada.place(0).low).material != sim::air; });
}

class Cluster : public GatewayFaults, public testing::WithParamInterface<int> {};

TEST_P(Cluster, OfThreeGoesOnWithoutAnyOneNode) {
  const Words clustered{"--cluster_name", "three", "--cluster", "nats://127.0.0.1:-1", "--user", "ada", "--pass", "pw"};
  std::deque<Nats> nodes;
  const std::string route = nodes.emplace_back(clustered).await_log("route connections on ");
  for (int i = 0; i < 2; ++i)
    nodes.emplace_back(joined(clustered, {"--routes", "nats://" + route.substr(0, route.find('\n'))}));
  // Each is told of one node alone, and learns of the others from that.
  const auto url = [&](int node) { return nodes[node].url("nats://ada:pw@"); };
  const Server world(world_on(url(0)), keyed);
  const GatewayProgram first(linked(url(1)), keyed), second(linked(url(2)), keyed);
  Layer ada(first, 0), bob(second, 1);
  for (Layer* layer : {&ada, &bob}) layer->lay(40);
  const int node = GetParam() % 3;
  nodes[node].signal(GetParam() < 3 ? SIGKILL : SIGSTOP);
  for (Layer* layer : {&ada, &bob}) layer->lay(40);
  expect_caught_up(world, {&ada, &bob});
  const std::array<const Listener*, 3> on{&world, &first, &second};
  EXPECT_THAT(on.at(node)->await_log("lost the connection"), HasSubstr("connected to NATS"));
}

INSTANTIATE_TEST_SUITE_P(KilledAndFrozen, Cluster, testing::Values(0, 1, 3));

}  // namespace
}  // namespace cairn::test
