#pragma once

#include <list>

#include "server/stream/view.hpp"

namespace cairn::server {

struct Subscription {
  std::uint64_t number = 0;
  sim::Box region = nowhere;  ///< Of whole chunks.
  bool stress = false;
};

/// Tells each client what every tick did to its region. For the tick thread only.
class Streamer {
 public:
  explicit Streamer(sim::Simulation& simulation);

  void join(const std::shared_ptr<Peer>& peer);
  /// Takes effect in the next `publish`.
  void subscribe(const Peer& peer, const Subscription& subscription);
  void publish(sim::TickResult result);

  [[nodiscard]] std::size_t clients() const { return clients_.size(); }
  [[nodiscard]] std::uint64_t bytes_streamed() const { return bytes_streamed_; }

 private:
  struct Client {
    Client(std::shared_ptr<Peer> to, Feed& cell_feed, Feed& stress_feed)
        : peer(std::move(to)), cells(cell_feed), stress(stress_feed) {}

    std::shared_ptr<Peer> peer;
    Subscription subscription;
    View cells, stress;
    Parcel parcel;
  };

  void send_snapshots(Feed& feed, View Client::*view);
  [[nodiscard]] Frame tick_marker(const Client& client, const std::vector<sim::Event>& events) const;

  sim::Simulation& simulation_;
  Feed cells_, stress_;
  std::list<Client> clients_;
  std::unordered_map<const Peer*, Client*> by_peer_;
  std::uint64_t bytes_streamed_ = 0;
};

}  // namespace cairn::server
