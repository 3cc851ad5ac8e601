#pragma once

#include <list>

#include "server/relay/gateway_view.hpp"
#include "server/relay/relay.hpp"

namespace cairn::server {

/// The clients behind gateways, and their stream. It has the methods of an Audience, but publishes each change once,
/// and a tick costs it nothing for a client that only watches. For the tick thread only.
class Publisher {
 public:
  /// Without a relay it has no clients, and does nothing.
  Publisher(Relay* relay, const Feeds& feeds, const sim::Box& bounds) : relay_(relay), feeds_(feeds), bounds_(bounds) {}

  void join(const std::shared_ptr<Peer>& peer);
  void subscribe(const Peer& peer, Subscription subscription);
  void resend(const Peer& peer, v1::Channel channel, std::span<const sim::ChunkPos> chunks);
  std::vector<std::shared_ptr<Peer>> drop_closed();

  void begin_tick();
  void follow_avatars(const Crowd& crowd, bool paused, Outbox& outbox);
  void end_tick(const Changes& changes, const TickNews& news, Outbox& outbox);

  [[nodiscard]] Feed::Poll followers(v1::Channel channel) const { return any_view(channel, &GatewayView::follows); }
  [[nodiscard]] Feed::Poll watchers(v1::Channel channel) const { return any_view(channel, &GatewayView::watches); }
  [[nodiscard]] std::vector<sim::Box> regions(v1::Channel channel) const;
  [[nodiscard]] bool wants(v1::Channel channel) const;
  [[nodiscard]] bool wants_shape(sim::ObjectId body, const sim::Box& place) const;

  [[nodiscard]] std::size_t clients() const { return clients_.size(); }
  [[nodiscard]] const Subscription* subscription_of(const Peer& peer) const;
  void for_each_client(const Audience::Visit& visit) const;
  /// By all gateways, as they last said.
  [[nodiscard]] std::uint64_t bytes_streamed() const;

 private:
  struct Client {
    std::shared_ptr<Peer> peer;
    std::uint64_t link, number_at_gateway;
    Subscription subscription{};  ///< Without what it knows.
  };
  /// Each with its subject.
  using Bulletins = std::vector<std::pair<std::string, std::string>>;

  void take_new_links();
  /// Null once its link has ended.
  GatewayView* view_of(const Client& client);
  [[nodiscard]] Feed::Poll any_view(v1::Channel channel,
                                    bool (GatewayView::*holds)(v1::Channel, sim::ColumnPos) const) const;
  void write_changes(v1::Channel channel, const std::vector<Feed::Change>& changes, Bulletins& bulletins) const;

  Relay* relay_;
  Feeds feeds_;
  sim::Box bounds_;
  std::list<GatewayView> views_;
  std::unordered_map<std::uint64_t, Client> clients_;  ///< By id.
  std::vector<std::uint64_t> closed_;
  NewsWriter news_;
  std::uint64_t pass_ = 0, bytes_streamed_by_gone_ = 0;
};

}  // namespace cairn::server
