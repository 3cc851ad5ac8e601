#pragma once

#include <set>
#include <unordered_set>

#include "server/audience/body_feed.hpp"
#include "server/audience/subscription.hpp"
#include "server/relay/gateway_link.hpp"
#include "server/relay/news_writer.hpp"

namespace cairn::server {

/// What one gateway follows of a world, and what it is owed. For the tick thread only.
///
/// While a gateway is behind it is sent nothing, and the columns that change are only noted. When it has caught up it
/// is told to forget those, and it asks for their chunks again. So what waits for it is bounded by what it follows.
class GatewayView {
 public:
  GatewayView(std::shared_ptr<GatewayLink> to, const Feeds& feeds, const sim::Box& bounds)
      : link(std::move(to)), feeds_(feeds), bounds_(bounds) {}
  ~GatewayView();
  GatewayView(const GatewayView&) = delete;
  GatewayView& operator=(const GatewayView&) = delete;

  /// Takes in what the gateway has asked for.
  void begin_tick(bool is_behind, NewsWriter& news);
  void subscribe(std::uint64_t client, Subscription subscription);
  void resend(std::uint64_t client, v1::Channel channel, std::span<const sim::ChunkPos> chunks);
  void forget_client(std::uint64_t client);

  [[nodiscard]] bool watches(v1::Channel channel, sim::ColumnPos column) const {
    return channels_[channel].columns.contains(column);
  }
  /// Whether it is to be sent this tick's changes.
  [[nodiscard]] bool follows(v1::Channel channel, sim::ColumnPos column) const {
    return !is_behind_ && watches(channel, column) && !channels_[channel].stale.contains(column);
  }
  [[nodiscard]] const auto& columns(v1::Channel channel) const { return channels_[channel].columns; }
  [[nodiscard]] bool wants_shape(sim::ObjectId body, const sim::Box& place) const;
  /// From the bottom of the world to its top.
  [[nodiscard]] sim::Box box_of(sim::ColumnPos column) const;

  /// Call once the feeds have advanced, and have them fill their orders before `write_pass`.
  void order_snapshots();
  /// Nothing, while it is behind.
  std::optional<wire::Pass> write_pass(const Changes& changes, const BodyFeed& bodies);

  const std::shared_ptr<GatewayLink> link;

 private:
  /// A snapshot.
  struct Wanted {
    sim::ChunkPos chunk;
    std::uint64_t since;  ///< A value of `passes_`.
  };
  struct Channel {
    std::unordered_set<sim::ColumnPos, sim::PosHash> columns, stale;
    std::vector<Wanted> wanted;  ///< In the order in which they were asked for.
  };

  void take(const wire::Interest& interest);
  void release(v1::Channel channel, sim::ColumnPos column);
  void write_columns(v1::Channel channel, wire::Pass& pass);
  void write_snapshots(v1::Channel channel, std::ptrdiff_t& room, wire::Pass& pass);
  void write_shapes(const BodyFeed& bodies, std::ptrdiff_t& room, wire::Pass& pass);

  Feeds feeds_;
  sim::Box bounds_;
  bool is_behind_ = false;
  std::uint64_t interests_ = 0, passes_ = 0;
  std::array<Channel, channels> channels_;
  std::set<sim::ObjectId> wanted_shapes_;
  // By the gateway's numbers for its clients.
  std::map<std::uint64_t, Subscription> subscribed_;
  std::map<std::uint64_t, std::array<std::set<sim::ChunkPos>, channels>> resent_;
};

}  // namespace cairn::server
