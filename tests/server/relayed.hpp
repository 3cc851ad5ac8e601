#pragma once

#include "server/gateway/gateway.hpp"
#include "tests/server/lossy_bus.hpp"
#include "tests/server/played.hpp"
#include "tests/server/program.hpp"

namespace cairn::server {

/// A service and its gateways on a LossyBus, with no socket, thread or clock.
class Relayed : public Played {
 protected:
  struct Door {
    Door(Relayed& test, const Limits& limits, std::size_t memory_cap)
        : end(test.bus.connect()),
          lobby(limits, {}, metrics),
          gateway({test.doors_link.value_or(test.link), "door", 2, memory_cap}, end, lobby, link_metrics) {}

    LossyBus::End& end;
    Metrics metrics{Metrics::Of::gateway};
    LinkMetrics link_metrics{metrics};
    Lobby lobby;
    Gateway gateway;
    bool is_frozen = false;
  };

  void SetUp() override { serve(yard()); }
  void TearDown() override { service.reset(); }

  void serve(const sim::Scene& scene, const sim::Settings& running = {2}) {
    service.reset();
    relay.reset();
    lobby.emplace(settings, TokenOptions{}, metrics);
    relay.emplace(link, world_end, *lobby, link_metrics, [this] { return now; });
    source = std::make_unique<LiveSource>(std::make_unique<sim::Engine>(scene, running));
    service = std::make_unique<Service>(
        *source, Service::Setup{
                     .ticks_per_second = 20, .limits = settings, .metrics = metrics, .meter = meter, .relay = &*relay});
  }
  Door& open_door(std::size_t memory_cap = std::size_t{1} << 30, const std::optional<Limits>& limits = {}) {
    Door& door = doors.emplace_back(*this, limits.value_or(settings), memory_cap);
    await([&] { return door.gateway.is_linked(); });
    return door;
  }

  void tick(int count = 1) {
    for (; count > 0; --count) {
      now += std::chrono::milliseconds(50);
      if (!is_world_frozen) {
        world_end.deliver(std::bind_front(&Relay::hear, &*relay));
        relay->tend(true);
        if (service) service->tick(lobby->inbox);
        if (after_tick) after_tick();
      }
      for (Door& door : doors) {
        if (door.is_frozen) continue;
        door.end.deliver(std::bind_front(&Gateway::hear, &door.gateway));
        door.gateway.work(now);
      }
    }
  }
  void await(const std::function<bool()>& done) {
    for (int wait = 0; !done(); ++wait, tick()) {
      if (wait == 3000) throw std::runtime_error("waited in vain");
    }
  }

  /// Without a door, it comes straight to the world.
  Player greet(Door* door, v1::Role role = v1::ROLE_OPERATOR, const std::string& subject = "",
               const std::string& host = "127.0.0.1") {
    auto player = std::make_shared<FakePeer>();
    player->role = role;
    player->subject = player->name = subject;
    player->address = (player->host = host) + ":1";
    player->reads_compact_deltas = true;
    inboxes[player.get()] = door != nullptr ? &door->lobby.inbox : &lobby->inbox;
    v1::ClientMessage hello;
    hello.mutable_hello();
    send(player, hello);
    return player;
  }
  std::uint64_t send(const Player& player, v1::ClientMessage message) {
    message.set_number(++number);
    EXPECT_TRUE(inboxes.at(player.get())->push({player, message, now}));
    return number;
  }
  v1::ServerMessage reply_to(const Player& player, std::uint64_t asked) {
    const auto find = [&] { return std::ranges::find(player->replies, asked, &v1::ServerMessage::number); };
    await([&] { return find() != player->replies.end(); });
    return *find();
  }
  v1::ServerMessage ask(const Player& player, const v1::ClientMessage& message) {
    return reply_to(player, send(player, message));
  }
  /// Returns once it has all of the region.
  void watch(const Player& player, const v1::ClientMessage& subscription) {
    const std::uint64_t asked = send(player, subscription);
    await([&] { return player->tick.subscription() == asked && player->tick.pending_chunks() == 0; });
  }
  Player watcher(Door* door, const sim::Box& region = bounds) {
    Player player = greet(door);
    watch(player, request::with_avatars(request::subscribe(region)));
    return player;
  }
  [[nodiscard]] std::size_t bytes_published(const std::string& kind) const {
    std::size_t bytes = 0;
    for (const LossyBus::Message& message : bus.published)
      bytes += message.subject.starts_with("cairn.yard." + kind) ? message.bytes.size() : 0;
    return bytes;
  }

  test::Folder folder;
  LinkOptions link{.world = "yard", .gateway_keys = {folder.write("key", std::string(32, 'k'))}};
  std::optional<LinkOptions> doors_link;
  LossyBus bus;
  LossyBus::End& world_end = bus.connect();
  LinkMetrics link_metrics{metrics};
  std::optional<Lobby> lobby;
  std::optional<Relay> relay;
  std::list<Door> doors;
  std::map<const Peer*, Inbox*> inboxes;
  std::function<void()> after_tick;
  bool is_world_frozen = false;
};

}  // namespace cairn::server
