#include <random>

#include "proto/chunk_codec.hpp"
#include "tests/server/served.hpp"

namespace cairn::server {
namespace {

TEST_F(Served, HeatIsSentOnlyToThoseWhoAsk) {
  const Player plain = join();
  const Player thermal = join();
  ask(thermal, request::subscribe(bounds, false, true));
  ask(plain, request::fill({{0, 0, 0}, {0, 0, 0}}, id("furnace")));
  tick(40);
  const sim::Cell bytes = thermal->heat.at({-1, 0, 0});
  EXPECT_GT(world().at({-1, 0, 0}).heat, 100 * sim::heat_per_degree);
  EXPECT_EQ(sim::heat_from(bytes.material, bytes.level), world().at({-1, 0, 0}).heat);
  EXPECT_EQ(thermal->heat.mismatches() + thermal->cells.mismatches(), 0U);
  EXPECT_TRUE(plain->heat.chunks().empty());
  EXPECT_EQ(ask(plain, request::inspect({0, 0, 0})).cell().temperature(), 3000);
}

TEST_F(Served, TellsWhichWayFluidsGo) {
  const Player player = join();
  ask(player, request::fill({{0, 30, 0}, {0, 40, 0}}, id("water")));
  const v1::Flows flows = ask(player, request::ask_flow({{0, 28, 0}, {1, 28, 0}})).flows();
  EXPECT_EQ(flows.velocities(), std::string({0, -127, 0, 0, 0, 0}));
  EXPECT_EQ(ask(player, request::inspect({0, 27, 0})).cell().flow().y(), -1);
  EXPECT_EQ(ask(player, request::ask_flow(bounds)).refusal().reason(), v1::Refusal::REASON_TOO_LARGE);
  EXPECT_EQ(ask(player, request::ask_flow({{0, 0, 0}, {INT32_MAX, 0, 0}})).refusal().reason(),
            v1::Refusal::REASON_OUTSIDE_WORLD);
  EXPECT_EQ(ask(player, request::set_wind(NAN, 0)).refusal().reason(), v1::Refusal::REASON_OUT_OF_RANGE);
}

TEST_F(Served, MirrorsEqualTheWorldThroughEditsMovesStallsAndWhatIfs) {
  std::mt19937 random(7);
  const auto near = [&](int reach) { return static_cast<int>(random() % (2 * reach)) - reach; };
  const auto some_box = [&](int reach) {
    const sim::CellPos corner{near(40), 8 + near(16), near(40)};
    return sim::Box::between(corner, corner + sim::CellPos{near(reach), near(reach), near(reach)}).clipped(bounds);
  };
  const std::array names{"air", "water", "sand", "wood", "stone", "bedrock", "lava", "oil"};
  const Player steady = join(bounds, true);
  const Player restless = join();
  sim::Box region = bounds;
  bool stress = false;
  int compared = 0;
  for (int round = 0; round < 300 && !HasFailure(); ++round) {
    restless->backlog = random() % 3 == 0 ? settings.buffer_bytes() - random() % 300 : 0;
    const sim::Box box = some_box(8);
    if (round % 7 == 0) {
      region = some_box(40);
      stress = random() % 2 == 0;
      inbox.push({restless, request::subscribe(region, stress)});
    }
    if (round % 5 == 0) inbox.push({steady, request::what_if({{{box.low, id("steel")}}})});
    ask(steady, round % 9 == 0 ? request::ignite(box) : request::fill(box, id(names[random() % names.size()])));
    expect_mirrored(steady, bounds, true);
    if (restless->tick.pending_chunks() > 0 || restless->tick.tick() < source->tick()) continue;
    expect_mirrored(restless, region, stress);
    ++compared;
  }
  EXPECT_GT(compared, 150);
  EXPECT_LT(compared, 300);
}

TEST_F(Served, ADeltaIsEncodedOnceForAllWatchers) {
  const Player first = join();
  const Player second = join();
  ask(first, request::fill({{0, -8, 0}, {0, -8, 0}}, id("stone")));
  ask(first, request::fill({{1, -8, 0}, {1, -8, 0}}, id("stone")));
  EXPECT_TRUE(FakePeer::parse(first->last_frames.front()).has_delta());
  EXPECT_EQ(first->last_frames.front().get(), second->last_frames.front().get());
  first->gone = true;
  tick();
  EXPECT_EQ(service->streamer().clients(), 1U);
  EXPECT_EQ(second->last_frames.size(), 1U);
}

TEST_F(Served, SnapshotsComeNearestFirst) {
  ask(join(), request::fill({bounds.low, {47, -8, 47}}, id("stone")));
  const Player player = join({{-48, -8, -48}, {31, -8, 31}});
  EXPECT_EQ(proto::read_chunk(FakePeer::parse(player->last_frames.front()).snapshot().chunk()),
            (sim::ChunkPos{-1, -1, -1}));
}

TEST_F(Served, RefusalsAreTypedAndChangeNothing) {
  serve(sim::Box{{0, 0, 0}, {8191, 63, 8191}});
  const Player player = join({});
  const sim::Box everything{{INT32_MIN, INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX, INT32_MAX}};
  const std::vector<std::pair<v1::ClientMessage, v1::Refusal::Reason>> cases{
      {request::fill(everything, id("stone")), v1::Refusal::REASON_OUTSIDE_WORLD},
      {request::inspect(everything.low), v1::Refusal::REASON_OUTSIDE_WORLD},
      {request::what_if({{{everything.high}}}), v1::Refusal::REASON_OUTSIDE_WORLD},
      {request::fill({}, 256 + id("stone")), v1::Refusal::REASON_UNKNOWN_MATERIAL},
      {request::fill({}, id("stone"), 256), v1::Refusal::REASON_OUT_OF_RANGE},
      {request::explode({}, 65, 1), v1::Refusal::REASON_OUT_OF_RANGE},
      {request::ignite(world().bounds()), v1::Refusal::REASON_TOO_LARGE},
      {request::subscribe(everything), v1::Refusal::REASON_TOO_LARGE},
      {request::set(std::vector<sim::Placement>(limits::cells_per_set + 1)), v1::Refusal::REASON_TOO_LARGE},
      {{}, v1::Refusal::REASON_UNSUPPORTED}};
  for (const auto& [message, reason] : cases) EXPECT_EQ(ask(player, message).refusal().reason(), reason);
  EXPECT_TRUE(world().columns().empty());
}

TEST_F(Served, AnEditIsAcknowledgedWithItsTickAndCanBeInspected) {
  const Player player = join();
  EXPECT_EQ(proto::read_box(player->replies.front().welcome().bounds()), bounds);
  const std::uint64_t before = source->tick();
  EXPECT_EQ(ask(player, request::fill({{0, -6, 0}, {0, -8, 0}}, id("stone"), 9)).ack().tick(), before + 1);
  const v1::CellInfo cell = ask(player, request::inspect({0, -7, 0})).cell();
  EXPECT_EQ(cell.material(), id("stone"));
  EXPECT_EQ(cell.variant(), 9U);
  EXPECT_NEAR(cell.figures().load(), 3 * world().materials().spec(id("stone")).weight, 0.01);
}

TEST_F(Served, WhatIfForetellsACollapseAndEventsTellOfIt) {
  const Player player = join();
  const Player far_away = join({{40, 50, 40}, {47, 55, 47}});
  ask(player, request::fill({{0, -8, 0}, {0, 0, 0}}, id("wood")));
  EXPECT_TRUE(ask(player, request::what_if({{{{0, 1, 0}, id("wood")}}})).problems().problems().empty());
  const std::vector<sim::Placement> cut{{{0, -8, 0}, sim::air}};
  const v1::Problems problems = ask(player, request::what_if(cut)).problems();
  ASSERT_EQ(problems.problems_size(), 1);
  EXPECT_EQ(problems.problems(0).kind(), v1::Problem::KIND_FLOATING);
  EXPECT_EQ(problems.problems(0).blocks(), 8U);
  EXPECT_EQ(world().at(cut[0].pos).material, id("wood"));
  ask(player, request::set(cut));
  tick(20);
  EXPECT_EQ(player->events, (std::set<int>{v1::Event::KIND_CAME_LOOSE, v1::Event::KIND_LANDED, v1::Event::KIND_HIT}));
  EXPECT_TRUE(far_away->events.empty());
}

TEST_F(Served, AFieldCanBeReadAndItsFailureIsAnnounced) {
  const Player player = join();
  const sim::CellPos source{0, -8, 0};
  ask(player, request::fill({source, source}, id("core")));
  const v1::Fields fields = ask(player, request::list_fields(bounds)).fields();
  ASSERT_EQ(fields.fields_size(), 1);
  EXPECT_EQ(fields.fields(0).power(), world().materials().spec(id("core")).power);
  EXPECT_TRUE(ask(player, request::inspect({3, 0, 3})).cell().field().holds());
  ask(player, request::explode(source, 2, 100000));
  tick(2);
  EXPECT_TRUE(player->events.contains(v1::Event::KIND_EXPLODED));
  EXPECT_TRUE(player->events.contains(v1::Event::KIND_FIELD_FAILED));
}

TEST(Inbox, IsBoundedForEachClientAndLetsThemTakeTurns) {
  Inbox inbox;
  const auto greedy = std::make_shared<FakePeer>();
  const auto modest = std::make_shared<FakePeer>();
  for (std::size_t i = 0; i < limits::waiting_requests; ++i) ASSERT_TRUE(inbox.push({greedy, request::ping()}));
  EXPECT_FALSE(inbox.push({greedy, request::ping()}));
  EXPECT_TRUE(inbox.push({modest, request::ping()}));
  EXPECT_EQ(inbox.pop().value().from, greedy);
  EXPECT_EQ(inbox.pop().value().from, modest);
}

}  // namespace
}  // namespace cairn::server
