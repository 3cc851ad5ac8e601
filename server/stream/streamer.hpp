#pragma once

#include <list>

#include "server/limits.hpp"
#include "server/net/outbox.hpp"
#include "server/observe/metrics.hpp"
#include "server/stream/avatar_view.hpp"
#include "server/stream/body_feed.hpp"

namespace cairn::server {

inline constexpr std::size_t channels = v1::Channel_ARRAYSIZE;

struct Subscription {
  std::uint64_t number = 0;
  sim::Box region = nowhere;  ///< Of whole chunks.
  std::array<bool, channels> wants{};
  std::array<std::vector<sim::ChunkHash>, channels> known{};
  bool avatars = false;
};

/// Tells each client what every tick did to its region. For the tick thread only.
class Streamer {
 public:
  Streamer(Source& source, const Limits& limits, Metrics& metrics, Background& background);

  void join(const std::shared_ptr<Peer>& peer);
  /// Takes effect in the next `publish`.
  void subscribe(const Peer& peer, Subscription subscription);
  void resend(const Peer& peer, v1::Channel channel, std::span<const sim::ChunkPos> chunks);
  /// Returns the ids of the peers that have closed since the last call.
  std::vector<std::uint64_t> drop_closed();
  /// Without a result, the world is paused.
  void publish(std::optional<sim::TickResult> ticked, double load, Outbox& outbox);

  [[nodiscard]] std::size_t clients() const { return clients_.size(); }
  /// Some client that may edit has a region. One that only gives orders has none.
  [[nodiscard]] bool has_players() const;
  [[nodiscard]] sim::Box region_of(const Peer& peer) const;
  void for_each_client(const std::function<void(Peer&, const Subscription&)>& visit) const;
  void for_each_peer(const auto& visit) const {
    for (const Client& client : clients_) visit(client.peer);
  }
  /// The memory of its copies of chunks.
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] std::uint64_t bytes_streamed() const { return bytes_streamed_; }

 private:
  struct Client {
    Client(std::shared_ptr<Peer> to, std::array<Feed, channels>& feeds)
        : peer(std::move(to)), views{View(feeds[0]), View(feeds[1]), View(feeds[2]), View(feeds[3]), View(feeds[4])} {}

    std::shared_ptr<Peer> peer;
    Subscription subscription;
    Region region;
    std::array<View, channels> views;
    BodyView bodies;
    AvatarView avatars;
    Parcel parcel;
  };

  struct EncodedEvent {
    sim::Box place;
    sim::ObjectId avatar;
    std::string bytes;  ///< A v1::Tick that has nothing else. Joined to another, it adds the event to that.
  };

  static std::vector<EncodedEvent> encode(std::vector<sim::Event> events);
  [[nodiscard]] bool is_wanted(v1::Channel channel) const;
  void send_snapshots(std::size_t channel);
  /// Whether this is true of any client's view of a channel. It may ask only those that read compact deltas, or do not.
  [[nodiscard]] Feed::Poll any_view(std::size_t channel, bool (View::*holds)(sim::ChunkPos) const,
                                    std::optional<bool> reads_compact = {}) const;
  void for_each_in_parallel(const std::function<void(Client&)>& work);
  void post(Outbox& outbox);
  void advance_objects(bool paused);
  /// For half of the clients.
  void follow_avatars(std::span<const sim::ObjectReport> objects, bool paused);
  /// The chunks whose stress may have changed.
  std::vector<sim::ChunkLayers> take_restressed(sim::Engine& simulation, bool is_remade) const;
  /// With the shapes of bodies, which it adds to the parcel.
  [[nodiscard]] Frame tick_marker(Client& client, std::span<const EncodedEvent> events, bool paused) const;

  Source& source_;
  std::size_t buffer_bytes_;
  Metrics& metrics_;
  Loader loader_;
  std::array<Feed, channels> feeds_;
  std::vector<sim::OozeReport> oozes_;
  BodyFeed bodies_;
  std::optional<v1::Notice> notice_;
  std::list<Client> clients_;
  std::unordered_map<const Peer*, Client*> by_peer_;
  std::uint64_t bytes_streamed_ = 0;
};

}  // namespace cairn::server
