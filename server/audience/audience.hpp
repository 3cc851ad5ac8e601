#pragma once

#include <list>

#include "core/events.hpp"
#include "server/audience/avatar_view.hpp"
#include "server/audience/body_view.hpp"
#include "server/audience/subscription.hpp"
#include "server/net/outbox.hpp"
#include "server/observe/metrics.hpp"

namespace cairn::server {

/// What there is to tell of a tick, apart from chunks and avatars.
struct TickNews {
  v1::Tick common;  ///< What every client is told.
  std::span<const sim::OozeReport> oozes;
  const BodyFeed& bodies;
  std::vector<sim::Event> events;
};

/// The clients on this process's own sockets, and what each has been sent. A world and a gateway each have one.
/// A tick calls `begin_tick`, advances the feeds, and calls `end_tick`.
class Audience {
 public:
  using Visit = std::function<void(const std::shared_ptr<Peer>&, const Subscription&)>;

  Audience(const Feeds& feeds, sim::Workers& workers, const Limits& limits, Metrics& metrics)
      : feeds_(feeds), workers_(workers), buffer_bytes_(limits.buffer_bytes()), metrics_(metrics) {}

  void join(const std::shared_ptr<Peer>& peer);
  /// Takes effect in the next tick.
  void subscribe(const Peer& peer, Subscription subscription);
  void resend(const Peer& peer, v1::Channel channel, std::span<const sim::ChunkPos> chunks);
  /// Returns those that have closed since the last call.
  std::vector<std::shared_ptr<Peer>> drop_closed();

  /// For half of the clients, unless the world is paused.
  void follow_avatars(const std::shared_ptr<const Crowd>& crowd, const sim::Box& bounds, bool paused, Outbox& outbox);
  void begin_tick();
  void end_tick(const Changes& changes, TickNews news, Outbox& outbox);

  [[nodiscard]] Feed::Poll plain_followers(v1::Channel channel) const {
    return any_view(channel, &View::follows, false);
  }
  [[nodiscard]] Feed::Poll compact_followers(v1::Channel channel) const {
    return any_view(channel, &View::follows, true);
  }
  [[nodiscard]] Feed::Poll watchers(v1::Channel channel) const { return any_view(channel, &View::watches); }
  /// Each only once.
  [[nodiscard]] std::vector<sim::Box> regions(v1::Channel channel) const;
  [[nodiscard]] bool wants(v1::Channel channel) const;

  [[nodiscard]] std::size_t size() const { return clients_.size(); }
  /// Null if it has not joined.
  [[nodiscard]] const Subscription* subscription_of(const Peer& peer) const;
  void for_each_client(const Visit& visit) const;
  [[nodiscard]] std::uint64_t bytes_streamed() const { return bytes_streamed_; }

 private:
  struct Client {
    Client(std::shared_ptr<Peer> to, const Feeds& feeds)
        : peer(std::move(to)),
          views{View(*feeds[0]), View(*feeds[1]), View(*feeds[2]), View(*feeds[3]), View(*feeds[4])} {}

    std::shared_ptr<Peer> peer;
    Subscription subscription;
    Region region;
    std::array<View, channels> views;
    BodyView bodies;
    AvatarView avatars;
    Parcel parcel;
  };

  struct EncodedEvents {
    Places places;
    Snippets bytes;  ///< Each is a v1::Tick that has nothing else. Joined to another, it adds the event to that.
    std::unordered_multimap<sim::ObjectId, std::size_t> harm;  ///< By avatar.
  };

  static EncodedEvents encode(std::vector<sim::Event> events);
  /// The result lasts until the thread's next call.
  static std::string_view events_for(const Client& client, const EncodedEvents& events);
  /// Whether this is true of any client's view of a channel. It may ask only those that read compact deltas, or do not.
  [[nodiscard]] Feed::Poll any_view(v1::Channel channel, bool (View::*holds)(sim::ChunkPos) const,
                                    std::optional<bool> reads_compact = {}) const;
  void for_each_in_parallel(const std::function<void(Client&)>& work);
  void send_snapshots(std::size_t channel);
  /// With the shapes of bodies, which it adds to the parcel.
  Frame tick_marker(Client& client, const TickNews& news, const EncodedEvents& events) const;
  void post(Outbox& outbox);

  Feeds feeds_;
  sim::Workers& workers_;
  std::size_t buffer_bytes_;
  Metrics& metrics_;
  std::list<Client> clients_;
  std::unordered_map<const Peer*, Client*> by_peer_;
  BodyIndex bodies_;
  std::uint64_t ticks_between_poses_ = 1;  ///< A power of two, so that no client misses its turn when that changes.
  std::uint64_t bytes_streamed_ = 0;
};

}  // namespace cairn::server
