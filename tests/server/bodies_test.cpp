// Bodies as clients see them.
#include "tests/server/served.hpp"

namespace cairn::server {
namespace {

class ServedBodies : public Served {
 protected:
  void expect_bodies_mirrored(const Player& player) {
    const std::vector<sim::ObjectReport> objects = source->objects();
    ASSERT_EQ(player->bodies.bodies().size(), objects.size());
    for (const sim::ObjectReport& object : objects) {
      const auto& body = std::get<sim::BodyReport>(object);
      const sim::BodyReport& seen = player->bodies.bodies().at(body.id);
      ASSERT_EQ(seen.shape->blocks.size(), body.shape->blocks.size());
      const sim::BodyBlock& last = body.shape->blocks.back();
      EXPECT_EQ(seen.shape->find(last.pos())->variant, last.variant);
      const sim::Vector3 corner{1.0 * last.x, 1.0 * last.y, 1.0 * last.z}, there = body.to_world(corner),
                                                                           here = seen.to_world(corner);
      EXPECT_LT((sim::Vector3{here.x - there.x, here.y - there.y, here.z - there.z}.length()), 0.02);
      EXPECT_NEAR(seen.velocity.y, body.velocity.y, 0.04);
    }
  }
  static int shapes_in_last_tick(const Player& player) {
    return static_cast<int>(std::ranges::count_if(
        player->last_frames, [](const Frame& frame) { return FakePeer::parse(frame).has_shape(); }));
  }
};

TEST_F(ServedBodies, AShapeIsSentOnceAndThenPosesUntilItIsInTheCells) {
  const Player player = join();
  const v1::Ack ack =
      ask(player, request::launch({{-20, 20, 0}, {19, 22, 2}}, id("brick"), {0, 0, 5}, {1, 0, 0.2}, 7)).ack();
  EXPECT_EQ(ack.body(), 1U);
  EXPECT_EQ(shapes_in_last_tick(player), 2);
  tick();
  EXPECT_EQ(shapes_in_last_tick(player), 0);
  EXPECT_LT(player->last_frames.back()->size(), 80U);
  std::size_t most = 0;
  for (int wait = 0; wait < 1000 && !player->tick.at_rest() && !HasFailure(); ++wait, tick()) {
    expect_bodies_mirrored(player);
    most = std::max(most, player->bodies.bodies().size());
  }
  EXPECT_GT(most, 2U) << "it broke up";
  EXPECT_TRUE(player->bodies.bodies().empty());
  EXPECT_TRUE(player->events.contains(v1::Event::KIND_HIT) && player->events.contains(v1::Event::KIND_LANDED));
  expect_mirrored(player, bounds, false);
}

TEST_F(ServedBodies, ARaftAtRestCostsNoBytesAndIsToldToThoseWhoComeNear) {
  serve(sim::Box{{0, 0, 0}, {95, 15, 11}});
  const Player owner = join({{0, 0, 0}, {20, 15, 11}}), far = join({{70, 0, 0}, {95, 15, 11}});
  ask(owner, request::fill({{12, 0, 0}, {12, 6, 11}}, id("bedrock")));
  ask(owner, request::fill({{0, 0, 0}, {11, 3, 11}}, id("water")));
  const std::uint32_t raft = ask(owner, request::launch({{4, 5, 4}, {7, 5, 7}}, id("wood"))).ack().body();
  for (int wait = 0; wait < 3000 && !owner->tick.at_rest(); ++wait) tick();
  tick();
  EXPECT_EQ(owner->tick.bodies_size(), 0);
  expect_bodies_mirrored(owner);
  EXPECT_TRUE(far->bodies.bodies().empty());
  ask(far, request::subscribe({{0, 0, 0}, {20, 15, 11}}));
  expect_bodies_mirrored(far);
  ask(owner, request::push(raft, {9, 0, 0}));
  EXPECT_GT(far->bodies.bodies().at(raft).velocity.x, 0.5);
  ask(far, request::subscribe({{70, 0, 0}, {95, 15, 11}}));
  EXPECT_TRUE(far->bodies.bodies().empty());
}

TEST_F(ServedBodies, AClientThatFallsBehindGetsALargeShapeInPartsAndCatchesUp) {
  const Player player = join();
  player->backlog = settings.buffer_bytes();
  ask(player, request::launch({{-40, 40, -40}, {39, 40, 39}}, id("steel")));
  --player->backlog;
  tick();
  EXPECT_TRUE(player->bodies.bodies().empty());
  EXPECT_EQ(player->tick.pending_chunks(), 8U);
  player->backlog = settings.buffer_bytes();
  tick(3);
  player->backlog = 0;
  tick();
  EXPECT_EQ(player->tick.pending_chunks(), 0U);
  expect_bodies_mirrored(player);
}

TEST_F(ServedBodies, RequestsAreCheckedAndKeepToAPlayersRights) {
  sim::Scene scene{bounds};
  scene.players.protected_regions = {{{30, -8, 30}, {40, 10, 40}}};
  serve(scene);
  const Player admin = join(), player = greet(v1::ROLE_PLAYER), viewer = greet(v1::ROLE_VIEWER);
  ask(admin, request::fill({{0, -8, 0}, {3, -8, 3}}, id("bedrock")));
  ask(admin, request::fill({{0, -7, 0}, {1, -6, 1}}, id("wood")));
  const sim::Box box{{0, 0, 0}, {1, 1, 1}};
  EXPECT_EQ(refusal_of(viewer, request::push(1, {1, 0, 0})), v1::Refusal::REASON_FORBIDDEN);
  EXPECT_EQ(refusal_of(player, request::launch(box, id("water"))), v1::Refusal::REASON_UNKNOWN_MATERIAL);
  EXPECT_EQ(refusal_of(player, request::launch(box, id("core"))), v1::Refusal::REASON_PROTECTED);
  EXPECT_EQ(refusal_of(player, request::launch(box, id("wood"), {50, 50, 0})), v1::Refusal::REASON_OUT_OF_RANGE);
  EXPECT_EQ(refusal_of(player, request::loosen(box, {}, {NAN, 0, 0})), v1::Refusal::REASON_OUT_OF_RANGE);
  EXPECT_EQ(refusal_of(player, request::push(1, {INFINITY, 0, 0})), v1::Refusal::REASON_OUT_OF_RANGE);
  EXPECT_EQ(refusal_of(player, request::loosen({{0, 0, 0}, {48, 0, 0}})), v1::Refusal::REASON_OUTSIDE_WORLD);
  EXPECT_EQ(refusal_of(player, request::loosen({{28, 0, 28}, {31, 1, 31}})), v1::Refusal::REASON_PROTECTED);
  EXPECT_EQ(refusal_of(player, request::loosen({{-40, 0, -40}, {0, 40, 0}})), v1::Refusal::REASON_TOO_LARGE);
  EXPECT_EQ(ask(player, request::loosen(box)).ack().body(), 0U);
  EXPECT_EQ(ask(player, request::loosen({{0, -8, 0}, {3, 0, 3}})).ack().body(), 1U);
  EXPECT_EQ(admin->bodies.bodies().at(1).shape->blocks.size(), 8U);
}

TEST(BodyMirror, RefusesAShapeThatIsDamagedOrOutOfOrder) {
  const sim::BodyReport body{
      1,  std::make_shared<sim::BodyShape>(sim::BodyShape{{40, 1, 1}, {}, 2, {{0, 0, 0, 130}, {39, 0, 0, 130}}}),
      {}, {},
      {}, {}};
  std::vector<v1::Shape> parts = proto::encode_shape(body);
  v1::Tick tick;
  proto::write(body, tick.add_bodies());
  EXPECT_THROW(proto::BodyMirror().apply(tick), proto::Malformed);
  EXPECT_THROW(proto::BodyMirror().add_part(parts.at(1)), proto::Malformed);
  parts[0].mutable_chunk()->set_checksum(1);
  EXPECT_THROW(proto::BodyMirror().add_part(parts[0]), proto::Malformed);
}

}  // namespace
}  // namespace cairn::server
