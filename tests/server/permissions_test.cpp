#include "tests/server/served.hpp"

namespace cairn::server {
namespace {

using v1::Refusal;
constexpr auto taken = Refusal::REASON_UNSPECIFIED;

sim::Box cell(int x, int y = -8) { return {{x, y, 0}, {x, y, 0}}; }

v1::ClientMessage step(std::uint32_t ticks) {
  v1::ClientMessage order = request::admin(v1::Admin::ACTION_STEP);
  order.mutable_admin()->set_ticks(ticks);
  return order;
}

TEST_F(Served, EachRoleMayDoWhatThoseBelowItMay) {
  const std::vector<std::pair<v1::ClientMessage, v1::Role>> cases{
      {request::subscribe(bounds), v1::ROLE_VIEWER},
      {request::inspect({}), v1::ROLE_VIEWER},
      {request::ask_status(), v1::ROLE_VIEWER},
      {request::ask_awake(bounds), v1::ROLE_VIEWER},
      {request::what_if({}), v1::ROLE_PLAYER},
      {request::set({}), v1::ROLE_PLAYER},
      {request::fill(cell(0), id("stone")), v1::ROLE_PLAYER},
      {request::ignite(cell(0)), v1::ROLE_PLAYER},
      {request::explode({}, 2, 1), v1::ROLE_PLAYER},
      {request::set_wind(0, 1), v1::ROLE_OPERATOR},
      {request::admin(v1::Admin::ACTION_LIST_CLIENTS), v1::ROLE_OPERATOR}};
  for (const v1::Role role : {v1::ROLE_VIEWER, v1::ROLE_PLAYER, v1::ROLE_OPERATOR}) {
    const Player client = greet(role);
    for (const auto& [message, least] : cases) {
      EXPECT_EQ(refusal_of(client, message), role < least ? Refusal::REASON_FORBIDDEN : taken) << message.DebugString();
    }
    EXPECT_EQ(client->replies.front().welcome().role(), role);
  }
}

TEST_F(Served, PlayersNeitherPlaceNorRemoveAnchorsSpringsOrPower) {
  const Player owner = greet(), player = greet(v1::ROLE_PLAYER);
  int x = -40;
  for (const char* name : {"bedrock", "spring", "drain", "core"}) {
    SCOPED_TRACE(name);
    const sim::Box place = cell(x += 16);
    EXPECT_EQ(refusal_of(player, request::fill(place, id(name))), Refusal::REASON_PROTECTED);
    EXPECT_EQ(refusal_of(player, request::set({{{place.low, id(name)}}})), Refusal::REASON_PROTECTED);
    send(owner, request::fill(place, id(name)));
    EXPECT_EQ(refusal_of(player, request::fill(place, sim::air)), Refusal::REASON_PROTECTED) << "in the same tick";
    EXPECT_EQ(refusal_of(player, request::fill(place.grown(1).clipped(bounds), id("wood"))), Refusal::REASON_PROTECTED);
    EXPECT_EQ(refusal_of(player, request::set({{{place.low, sim::air}}})), Refusal::REASON_PROTECTED);
    ask(player, request::explode(place.low + sim::up, 3, 100000));
    EXPECT_EQ(world().at(place.low).material, id(name));
  }
}

TEST_F(Served, ASceneOpensMaterialsAndProtectsRegions) {
  serve(sim::Scene{.bounds = bounds, .players = {{id("core")}, {{{10, -8, -5}, {20, 5, 5}}}}});
  const Player owner = greet(), player = greet(v1::ROLE_PLAYER);
  EXPECT_EQ(refusal_of(player, request::fill(cell(0), id("core"))), taken);
  EXPECT_EQ(refusal_of(player, request::fill(cell(0), sim::air)), taken);
  EXPECT_EQ(refusal_of(player, request::set({{{cell(9).low, id("wood")}, {cell(21).low, id("wood")}}})), taken);
  for (const auto& edit :
       {request::fill(cell(10), id("wood")), request::ignite(cell(20)), request::explode(cell(8).low, 2, 9)}) {
    EXPECT_EQ(refusal_of(player, edit), Refusal::REASON_PROTECTED);
    EXPECT_EQ(refusal_of(owner, edit), taken);
  }
  EXPECT_EQ(player->replies.front().welcome().protected_regions_size(), 1);
}

TEST_F(Served, APlayersRateAndSizesAreLimited) {
  settings = {.chunks_per_region = 8, .edits_per_second = 4, .cells_per_edit = 10};
  serve(bounds);
  const Player owner = greet(), player = greet(v1::ROLE_PLAYER);
  const auto edits_taken = [&](const Player& client) {
    int count = 0;
    while (count < 20 && refusal_of(client, request::ignite(cell(0))) != Refusal::REASON_TOO_FAST) ++count;
    return count;
  };
  EXPECT_EQ(edits_taken(player), 4);
  EXPECT_EQ(edits_taken(owner), 20);
  now += std::chrono::milliseconds(500);
  EXPECT_EQ(edits_taken(player), 2);
  now += std::chrono::hours(1);
  EXPECT_EQ(edits_taken(player), 4);
  now += std::chrono::hours(1);
  EXPECT_EQ(refusal_of(player, request::ignite(cell(0).joined(cell(9)))), taken);
  EXPECT_EQ(refusal_of(player, request::ignite(cell(0).joined(cell(10)))), Refusal::REASON_TOO_LARGE);
  EXPECT_EQ(refusal_of(player, request::subscribe(bounds)), Refusal::REASON_TOO_LARGE);
}

TEST_F(Served, CostlyQueriesGetOnlyTheirShareOfTheTime) {
  settings.query_ms_per_second = 1e-5;
  serve(bounds);
  const Player player = greet(v1::ROLE_PLAYER);
  const v1::ClientMessage query = request::what_if({{{{}, id("wood")}}});
  EXPECT_EQ(refusal_of(player, query), taken);
  EXPECT_EQ(refusal_of(player, query), Refusal::REASON_TOO_COSTLY);
  EXPECT_EQ(refusal_of(greet(), query), Refusal::REASON_TOO_COSTLY) << "a new connection does not help";
  EXPECT_EQ(refusal_of(player, request::inspect({})), taken);
  now += std::chrono::years(10);
  EXPECT_EQ(refusal_of(player, query), taken);
}

TEST_F(Served, WhileTheWorldIsPausedEditsWaitForAStep) {
  const Player owner = join(), player = greet(v1::ROLE_PLAYER);
  const std::uint64_t paused_at = ask(owner, request::admin(v1::Admin::ACTION_PAUSE)).ack().tick();
  send(player, request::fill(cell(0), id("stone")));
  tick(5);
  EXPECT_TRUE(owner->tick.paused());
  EXPECT_EQ(ask(owner, request::ask_status()).status().tick(), paused_at);
  EXPECT_TRUE(player->replies.back().has_welcome());
  send(owner, step(3));
  tick(9);
  EXPECT_EQ(player->replies.back().ack().tick(), paused_at + 1);
  EXPECT_EQ(owner->replies.back().ack().tick(), paused_at + 3);
  EXPECT_EQ(source->tick(), paused_at + 3);
  EXPECT_EQ(refusal_of(owner, step(1001)), Refusal::REASON_OUT_OF_RANGE);

  for (int i = 0; i < 8; ++i) send(owner, request::ignite(bounds));
  EXPECT_EQ(refusal_of(owner, request::ignite(cell(0))), Refusal::REASON_PAUSED);
  EXPECT_EQ(ask(owner, request::admin(v1::Admin::ACTION_RESUME)).ack().tick(), paused_at + 4);
}

TEST_F(Served, AFullWorldTakesOnlyEditsThatPlaceNothingUntilThereIsRoom) {
  settings.world_mib = 1;
  serve(sim::Box{{}, {1 << 19, 31, 31}});
  const Player owner = greet();
  const auto plot = [](int number) { return sim::Box{{32 * number, 0, 0}, {32 * number + 30, 3, 30}}; };
  const auto bytes = [&] { return world().built_bytes(); };
  for (int i = 0; i < 200; ++i) send(owner, request::fill(plot(i), id("stone")));
  while (inbox.size() > 0) tick();
  const auto reason_of = [](const v1::ServerMessage& reply) { return reply.refusal().reason(); };
  EXPECT_GT(std::ranges::count(owner->replies, Refusal::REASON_BUSY, reason_of), 0);
  int built = 0;
  while (built < 200 && ask(owner, request::fill(plot(built), id("stone"))).has_ack()) ++built;
  EXPECT_EQ(owner->replies.back().refusal().reason(), Refusal::REASON_WORLD_FULL);
  EXPECT_NEAR(bytes(), 1 << 20, 10'000);
  EXPECT_EQ(world().at(plot(built).low).material, sim::air);

  EXPECT_TRUE(ask(owner, request::fill(plot(0).joined(plot(built)), sim::air)).has_ack());
  EXPECT_TRUE(ask(owner, request::fill(plot(built), id("stone"))).has_ack());
}

TEST_F(Served, AKickedClientsWaitingEditsAreDropped) {
  const Player owner = join(), vandal = join();
  v1::ClientMessage kick = request::admin(v1::Admin::ACTION_KICK);
  kick.mutable_admin()->set_client(vandal->id());
  send(owner, kick);
  send(vandal, request::fill(cell(0), id("stone")));
  tick();
  EXPECT_TRUE(vandal->gone);
  EXPECT_EQ(world().at(cell(0).low).material, sim::air);
  EXPECT_EQ(refusal_of(owner, kick), Refusal::REASON_FAILED);
}

}  // namespace
}  // namespace cairn::server
