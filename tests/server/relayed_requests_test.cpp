// Requests, limits and links of gateways, with no socket or clock.
#include <gmock/gmock.h>

#include "tests/server/relayed.hpp"

namespace cairn::server {
namespace {

class RelayedRequests : public Relayed {
 protected:
  static sim::Box link_of_chain(int i) {
    const sim::CellPos pos{i % 90 - 45, 0, i / 90};
    return {pos, pos};
  }
  /// It is refused if it is applied twice, or before the one before it.
  [[nodiscard]] v1::ClientMessage chained(int i) const {
    const v1::ClientMessage edit =
        request::expecting(request::fill(link_of_chain(i), id("stone")), link_of_chain(i), {sim::air});
    return i == 0 ? edit : request::expecting(edit, link_of_chain(i - 1), {id("stone")});
  }
  static int count_of(const Player& player, bool (v1::ServerMessage::*is)() const) {
    return static_cast<int>(std::ranges::count_if(player->replies, is));
  }
};

TEST_F(RelayedRequests, AreAppliedOnceAndInOrderWhateverIsLost) {
  Door& door = open_door();
  const Player player = greet(&door, v1::ROLE_PLAYER);
  bus.loss = 0.3;
  for (int i = 0; i < 400; ++i, tick()) {
    send(player, chained(i));
    door.end.is_cut_off = i % 200 > 100;
  }
  door.end.is_cut_off = false;
  reply_to(player, number);
  tick(50);
  // A rate goes by when the gateway got them, and not by the bursts in which they reached the world.
  EXPECT_EQ(count_of(player, &v1::ServerMessage::has_ack), 400);
  EXPECT_EQ(count_of(player, &v1::ServerMessage::has_refusal), 0);
  EXPECT_TRUE(std::ranges::is_sorted(player->replies, {}, &v1::ServerMessage::number));
  EXPECT_EQ(metrics.edits.Value(), 400);
}

TEST_F(RelayedRequests, LargerThanABrokersMessageGetThrough) {
  const Player player = greet(&open_door());
  std::vector<sim::Placement> cells;
  sim::Box{{-32, 0, -32}, {31, 3, 31}}.for_each_cell([&](sim::CellPos pos) { cells.push_back({pos, id("stone")}); });
  ASSERT_GT(request::set(cells).ByteSizeLong(), 2 * Bus::message_bytes);
  EXPECT_TRUE(ask(player, request::set(cells)).has_ack());
  EXPECT_LE(bus.largest, Bus::message_bytes);
}

TEST_F(RelayedRequests, ThatAreRecordedAndPlayedAgainDoNothing) {
  const Player player = greet(&open_door(), v1::ROLE_OPERATOR, "a-subject");
  ask(player, request::fill(link_of_chain(0), id("stone")));
  ask(player, request::fill(link_of_chain(0), sim::air));
  const std::vector<LossyBus::Message> recorded = bus.published;
  for (const bool restarts : {false, true}) {
    if (restarts) serve(yard());
    for (const LossyBus::Message& message : recorded) {
      EXPECT_THAT(message.bytes, testing::Not(testing::HasSubstr("a-subject")));
      bus.route(message);
    }
    tick(10);
    EXPECT_EQ(metrics.edits.Value(), 2);
    EXPECT_EQ(service->streamer().clients(), restarts ? 0U : 1U);
    EXPECT_EQ(link_metrics.gateways.Value(), restarts ? 0 : 1);
    EXPECT_FALSE(player->gone);
  }
}

TEST_F(RelayedRequests, ThatWaitedForAFrozenWorldBeyondThePatienceAreNeverApplied) {
  Door& door = open_door();
  const Player player = watcher(&door);
  is_world_frozen = true;
  send(player, chained(0));
  tick(20 * 14);
  EXPECT_FALSE(player->gone);
  EXPECT_FALSE(door.gateway.is_linked());
  tick(20 * 2);
  EXPECT_TRUE(player->gone);
  is_world_frozen = false;
  const Player next = watcher(&door);
  EXPECT_EQ(metrics.edits.Value(), 0);
  EXPECT_EQ(service->streamer().clients(), 1U);
}

TEST_F(RelayedRequests, PileUpWithinBoundsWhileTheWorldIsCutOff) {
  Door& door = open_door();
  const Player player = watcher(&door);
  world_end.is_cut_off = true;
  v1::ClientMessage large = request::game("note", std::string(500'000, ' '));
  int refused = 0;
  for (int i = 0; i < 100; ++i, tick()) refused += door.lobby.pass_on({player, large, now}) ? 1 : 0;
  EXPECT_GT(refused, 80);
  EXPECT_LT(door.link_metrics.backlog_bytes.Value(), 2 * Line::window_bytes);
}

TEST_F(RelayedRequests, OfAClientThatHasLeftAreStillDone) {
  const Player player = watcher(&open_door());
  for (int i = 0; i < 200; ++i) send(player, chained(i));
  player->gone = true;
  tick(20);
  EXPECT_EQ(metrics.edits.Value(), 200);
  EXPECT_EQ(service->streamer().clients(), 0U);
}

TEST_F(RelayedRequests, TheWorldHearsNothingOfASubscribeThatChangesNothing) {
  const Player player = watcher(&open_door(), {{0, 0, 0}, {8, 8, 8}});
  is_world_frozen = true;
  EXPECT_TRUE(ask(player, request::with_avatars(request::subscribe({{9, 9, 9}, {20, 20, 20}}))).has_ack());
  is_world_frozen = false;
  tick(2);
  EXPECT_EQ(player->tick.subscription(), number);
  // But it keeps its place behind an edit.
  send(player, request::fill({{5, 0, 5}, {5, 0, 5}}, id("stone")));
  watch(player, request::with_avatars(request::subscribe({{0, 0, 0}, {8, 8, 8}})));
  EXPECT_EQ(player->cells.at({5, 0, 5}).material, id("stone"));
}

TEST_F(RelayedRequests, AQuotaAndABanFollowAPlayerFromGatewayToGateway) {
  Door &first = open_door(), &second = open_door();
  const Player here = greet(&first, v1::ROLE_PLAYER, "ada"), there = greet(&second, v1::ROLE_PLAYER, "ada");
  const Player guest = greet(&first, v1::ROLE_PLAYER, "", "192.0.2.7"), boss = greet(&second);
  for (int i = 0; i < 100; ++i) send(i % 2 == 0 ? here : there, request::fill(link_of_chain(i), id("stone")));
  tick(20);
  EXPECT_NEAR(metrics.edits.Value(), settings.edits_per_second, 3);
  for (const Player& player : {here, guest})
    ask(boss, request::admin(v1::Admin::ACTION_BAN, player->replies.front().welcome().player().number()));
  const Player back = greet(&second, v1::ROLE_PLAYER, "", "192.0.2.7"), other = greet(&first, v1::ROLE_PLAYER, "bob");
  tick(5);
  EXPECT_TRUE(here->gone && there->gone && guest->gone && back->gone);
  EXPECT_FALSE(other->gone);
  EXPECT_EQ(service->streamer().clients(), 2U);
}

TEST_F(RelayedRequests, TheWorldCountsTheClientsOfAnAddressOverAllGateways) {
  settings.clients_per_address = 3;
  serve(yard());
  const std::array two{&open_door(), &open_door()};
  std::vector<Player> players;
  for (int i = 0; i < 4; ++i, tick(3)) players.push_back(greet(two[i % 2], v1::ROLE_PLAYER, "", "192.0.2.7"));
  EXPECT_EQ(std::ranges::count_if(players, &FakePeer::gone), 1);
  players.front()->gone = true;
  tick(3);
  EXPECT_TRUE(ask(greet(two[1], v1::ROLE_PLAYER, "", "192.0.2.7"), request::ping()).has_pong());
}

TEST_F(RelayedRequests, AGatewayLowersAPlayersLimitsAndNeverRaisesThem) {
  const Player player = greet(&open_door(1 << 20, Limits{.idle_seconds = 500,
                                                         .chunks_per_region = 4,
                                                         .query_ms_per_second = 0,
                                                         .edits_per_second = 1000,
                                                         .cells_per_edit = 8}),
                              v1::ROLE_PLAYER);
  const v1::Limits told = reply_to(player, number).welcome().limits();
  EXPECT_EQ(std::tuple(told.idle_seconds(), told.chunks_per_region(), told.edits_per_second(), told.cells_per_edit()),
            std::tuple(500U, 4U, 50U, 8U));
  EXPECT_EQ(ask(player, request::subscribe(bounds)).refusal().reason(), v1::Refusal::REASON_TOO_LARGE);
  EXPECT_EQ(ask(player, request::fill({{0, 0, 0}, {2, 0, 2}}, id("stone"))).refusal().reason(),
            v1::Refusal::REASON_TOO_LARGE);
  EXPECT_EQ(ask(player, request::ask_awake(bounds)).refusal().reason(), v1::Refusal::REASON_TOO_COSTLY);
  EXPECT_TRUE(ask(player, request::fill({{0, 0, 0}, {1, 1, 1}}, id("stone"))).has_ack());
}

TEST_F(RelayedRequests, AClientWhoseRepliesPileUpOnTheLinkIsDroppedAlone) {
  Door& door = open_door();
  const Player hog = watcher(&door), other = watcher(&door);
  std::shared_ptr<Peer> at_world;
  service->streamer().for_each_client([&](const std::shared_ptr<Peer>& peer, const Subscription&) {
    if (!at_world || peer->id() < at_world->id()) at_world = peer;
  });
  door.is_frozen = true;
  v1::ServerMessage reply;
  reply.set_said(std::string(500'000, 'x'));
  for (int i = 0; i < 40; ++i, tick()) at_world->reply(make_frame(reply));
  EXPECT_LT(link_metrics.backlog_bytes.Value(), 2 * Line::window_bytes);
  door.is_frozen = false;
  EXPECT_TRUE(ask(other, request::ping()).has_pong());
  EXPECT_TRUE(hog->gone);
}

TEST_F(RelayedRequests, AListOfClientsThatIsTooLongForOneMessageComesInParts) {
  settings.clients = 6000;
  serve(yard());
  Door& door = open_door();
  for (int i = 0; i < 2500; ++i) greet(&door, v1::ROLE_VIEWER, fmt::format("{:0250}", i));
  const Player boss = greet(&door);
  v1::ClientMessage order = request::admin(v1::Admin::ACTION_LIST_CLIENTS);
  std::set<std::uint64_t> listed;
  int parts = 0;
  for (bool more = true; more; ++parts) {
    const v1::Clients part = ask(boss, order).clients();
    for (const v1::Clients::Entry& entry : part.clients()) EXPECT_TRUE(listed.insert(entry.id()).second);
    EXPECT_EQ(part.clients(0).gateway(), "door");
    order.mutable_admin()->set_client(*listed.rbegin());
    more = part.more();
  }
  EXPECT_EQ(listed.size(), 2501U);
  EXPECT_EQ(parts, 2);
}

TEST_F(RelayedRequests, OneThatIsNestedAsDeeplyAsCanBeIsItsClientsBusinessAlone) {
  Door& door = open_door();
  const Player player = watcher(&door), other = watcher(&door);
  v1::ClientMessage input = request::input({});
  google::protobuf::UnknownFieldSet* fields =
      input.input().GetReflection()->MutableUnknownFields(input.mutable_input());
  for (int depth = 0; depth < 99; ++depth) fields = fields->AddGroup(15);
  EXPECT_TRUE(ask(player, input).has_refusal());
  fields->AddGroup(15);
  send(player, input);
  EXPECT_TRUE(ask(other, request::ping()).has_pong());
  EXPECT_TRUE(player->gone);
}

TEST_F(RelayedRequests, ThatAreDearToParseReachTheWorldOnlyAtAPlayersRate) {
  Door& door = open_door();
  const Player player = greet(&door, v1::ROLE_VIEWER);
  v1::ClientMessage large;
  for (int i = 0; i < 50'000; ++i) large.mutable_set()->add_cells();
  for (int i = 0; i < 40; ++i, tick()) door.lobby.pass_on({player, large, now});
  const int answered = count_of(player, &v1::ServerMessage::has_refusal);
  EXPECT_GT(answered, 2);
  EXPECT_LT(answered * large.SpaceUsedLong(), 4 * limits::waiting_memory);
}

TEST_F(RelayedRequests, AKeyThatIsWithdrawnEndsTheLinksOfThoseWhoHaveNoOther) {
  doors_link = link;
  doors_link->gateway_keys = {folder.write("kept", folder.read("key"))};
  const Player left_behind = watcher(&open_door());
  doors_link->gateway_keys = {folder.write("changed", folder.read("key"))};
  Door& door = open_door();
  const Player stays = watcher(&door);
  for (const char* file : {"key", "changed"}) {
    folder.write(file, std::string(40, 'n'));
    tick(100);
  }
  tick(200);
  EXPECT_EQ(link_metrics.gateways.Value(), 1);
  await([&] { return left_behind->gone; });
  // It reads the bulletins under their new key.
  const double gaps = door.link_metrics.gaps.Value();
  EXPECT_TRUE(ask(stays, chained(0)).has_ack());
  expect_mirrored(stays, bounds, false);
  EXPECT_EQ(door.link_metrics.gaps.Value(), gaps);
}

TEST_F(RelayedRequests, AWorldThatHasDiedCannotBeMadeToSeemAlive) {
  tick(30);
  const std::vector<LossyBus::Message> recorded = bus.published;
  serve(yard());
  after_tick = [&] {
    for (const LossyBus::Message& message : recorded) bus.route(message);
  };
  tick(5);
  EXPECT_TRUE(ask(greet(&open_door()), request::ping()).has_pong());
}

TEST_F(RelayedRequests, ASecondWorldOfTheSameNameTakesNoGateway) {
  Metrics rival_metrics;
  LinkMetrics rival_link_metrics(rival_metrics);
  Lobby rival_lobby(settings, {}, rival_metrics);
  LossyBus::End& end = bus.connect();
  Relay rival(link, end, rival_lobby, rival_link_metrics, [this] { return now; });
  after_tick = [&] {
    end.deliver(std::bind_front(&Relay::hear, &rival));
    rival.tend(true);
  };
  tick(5);
  world_end.is_cut_off = true;
  Door& door = doors.emplace_back(*this, settings, 1 << 20);
  tick(20);
  EXPECT_FALSE(door.gateway.is_linked());
  // Once the first has been gone for a while, it is the only one.
  await([&] { return door.gateway.is_linked(); });
  tick(2);
  EXPECT_EQ(rival_link_metrics.gateways.Value(), 1);
}

}  // namespace
}  // namespace cairn::server
