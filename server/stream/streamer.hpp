#pragma once

#include "server/audience/audience.hpp"
#include "server/relay/publisher.hpp"
#include "server/stream/world_feed.hpp"

namespace cairn::server {

/// Tells each of a world's clients what every tick did to its region: those on its own sockets, and through a
/// Publisher those behind gateways. For the tick thread only.
class Streamer {
 public:
  /// `relay` is null without gateways.
  Streamer(Source& source, const Limits& limits, Metrics& metrics, Background& background, Relay* relay);

  void join(const std::shared_ptr<Peer>& peer);
  /// Takes effect in the next `publish`.
  void subscribe(const Peer& peer, Subscription subscription);
  void resend(const Peer& peer, v1::Channel channel, std::span<const sim::ChunkPos> chunks);
  /// Returns those that have closed since the last call.
  std::vector<std::shared_ptr<Peer>> drop_closed();
  /// Without a result, the world is paused.
  void publish(std::optional<sim::TickResult> ticked, double load, Outbox& outbox);

  [[nodiscard]] std::size_t clients() const { return audience_.size() + publisher_.clients(); }
  /// Some client that may edit has a region. One that only gives orders has none.
  [[nodiscard]] bool has_players() const;
  [[nodiscard]] sim::Box region_of(const Peer& peer) const;
  void for_each_client(const Audience::Visit& visit) const;
  /// The memory of its copies of chunks.
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] std::uint64_t bytes_streamed() const {
    return audience_.bytes_streamed() + publisher_.bytes_streamed();
  }

 private:
  [[nodiscard]] bool is_wanted(v1::Channel channel) const {
    return audience_.wants(channel) || publisher_.wants(channel);
  }
  [[nodiscard]] v1::Tick common_news(bool paused) const;
  void advance_objects(bool paused, Outbox& outbox);
  Changes advance_feeds(sim::TickResult& result, const std::vector<sim::ChunkLayers>& restressed, double load);
  /// The chunks whose stress may have changed.
  std::vector<sim::ChunkLayers> take_restressed(sim::Engine& simulation, bool is_remade) const;

  Source& source_;
  Loader loader_;
  std::array<WorldFeed, channels> feeds_;
  std::vector<sim::OozeReport> oozes_;
  BodyFeed bodies_;
  Audience audience_;
  Publisher publisher_;
};

}  // namespace cairn::server
