#pragma once

#include <gtest/gtest.h>

#include "client/mirror.hpp"
#include "client/requests.hpp"
#include "server/service/service.hpp"
#include "sim/queries/figures.hpp"

/// For tests of a service, with no socket or clock.
namespace cairn::server {

namespace request = client::request;

struct FakePeer : Peer {
  static v1::ServerMessage parse(const Frame& frame) {
    proto::FrameReader reader;
    reader.append(*frame);
    v1::ServerMessage message;
    EXPECT_TRUE(reader.next(message));
    return message;
  }
  void send(std::vector<Frame> answers, std::vector<Frame> frames) override {
    for (const Frame& answer : answers) hear(answer);
    if (!frames.empty()) stream(std::move(frames));
  }
  void hear(const Frame& frame) {
    const v1::ServerMessage message = parse(frame);
    if (overhear) overhear(message);
    if (!message.has_avatars()) return replies.push_back(message);
    proto::apply(message.avatars(), avatars);
    if (message.avatars().has_own()) own = message.avatars().own();
    avatar_bytes += frame->size();
    if (backlog > 0) unwritten = frame;
  }
  void stream(std::vector<Frame> frames) {
    for (const Frame& frame : frames) {
      const v1::ServerMessage message = parse(frame);
      if (overhear) overhear(message);
      cells.apply(message);
      stress.apply(message);
      heat.apply(message);
      flow.apply(message);
      if (message.has_shape()) bodies.add_part(message.shape());
      bodies.apply(message.tick());
      snapshots += message.has_snapshot() ? 1 : 0;
      tick = message.tick();
      for (const v1::Event& event : tick.events()) events.insert(event.kind());
    }
    last_frames = std::move(frames);
  }
  [[nodiscard]] std::size_t unsent_bytes() const override { return backlog; }
  [[nodiscard]] bool closed() const override { return gone; }
  void dismiss(v1::Goodbye::Reason, std::string) override { gone = true; }

  std::vector<v1::ServerMessage> replies;
  std::vector<Frame> last_frames;
  client::Mirror cells{v1::CHANNEL_CELLS}, stress{v1::CHANNEL_STRESS}, heat{v1::CHANNEL_HEAT}, flow{v1::CHANNEL_FLOW};
  proto::BodyMirror bodies;
  proto::AvatarsById avatars;
  v1::OwnAvatar own;
  std::size_t avatar_bytes = 0;
  Frame unwritten;
  std::function<void(const v1::ServerMessage&)> overhear;
  v1::Tick tick;
  std::set<int> events;
  std::size_t backlog = 0;
  int snapshots = 0;
  bool gone = false;
};
using Player = std::shared_ptr<FakePeer>;

class Served : public testing::Test {
 protected:
  static constexpr sim::Box bounds{{-48, -8, -48}, {47, 55, 47}};

  Player greet(v1::Role role = v1::ROLE_OPERATOR, const std::string& subject = "") {
    auto player = std::make_shared<FakePeer>();
    player->role = role;
    player->subject = player->name = subject;
    player->reads_compact_deltas = true;
    v1::ClientMessage hello;
    hello.mutable_hello();
    inbox.push({player, hello});
    return player;
  }
  Player join(const sim::Box& region = bounds, bool stress = false) {
    Player player = greet();
    ask(player, request::subscribe(region, stress));
    return player;
  }
  void send(const Player& player, v1::ClientMessage message) {
    message.set_number(++number);
    inbox.push({player, message, now});
  }
  v1::ServerMessage ask(const Player& player, const v1::ClientMessage& message) {
    send(player, message);
    tick();
    for (int wait = 0; wait < 1000 && inbox.size() > 0; ++wait) tick();
    EXPECT_EQ(player->replies.back().number(), number);
    return player->replies.back();
  }
  /// REASON_UNSPECIFIED if it is not refused.
  v1::Refusal::Reason refusal_of(const Player& player, const v1::ClientMessage& message) {
    return ask(player, message).refusal().reason();
  }
  void tick(int count = 1) {
    while (count-- > 0) service->tick(inbox);
  }
  void serve(const sim::Scene& scene, const sim::Settings& running = {2}) {
    service.reset();
    source = std::make_unique<LiveSource>(std::make_unique<sim::Engine>(scene, running));
    service = std::make_unique<Service>(*source, Service::Setup{20, settings, metrics, meter});
  }
  void serve(const sim::Box& size) { serve(sim::Scene{size}); }
  void SetUp() override { serve(bounds); }
  [[nodiscard]] const sim::World& world() const { return source->world(); }
  [[nodiscard]] sim::MaterialId id(std::string_view name) const { return world().materials().id(name); }

  void expect_mirrored(const Player& player, const sim::Box& region, bool stress) {
    EXPECT_EQ(player->cells.mismatches() + player->stress.mismatches(), 0U);
    bounds.for_each_chunk([&](sim::ChunkPos pos) {
      const bool inside = region.overlaps(sim::Box::of(pos).clipped(bounds));
      sim::StressMap map = inside && stress ? map_stress(source->simulation()->structure(), pos) : sim::StressMap();
      EXPECT_EQ(player->cells.chunk(pos).checksum(), inside ? world().chunk(pos).checksum() : 0);
      EXPECT_EQ(player->stress.chunk(pos).checksum(), std::move(map).encode()->checksum());
    });
  }

  Limits settings{.query_ms_per_second = 1e9};
  Metrics metrics;
  TickMeter meter{metrics, 20};
  Clock::time_point now = Clock::now();
  Inbox inbox;
  std::unique_ptr<Source> source;
  std::unique_ptr<Service> service;
  std::uint64_t number = 0;
};

}  // namespace cairn::server
