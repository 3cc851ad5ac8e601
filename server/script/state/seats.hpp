#pragma once

#include "server/net/outbox.hpp"
#include "server/players/roster.hpp"

namespace cairn::script {

/// The clients that a script can reach, the players among them, and what it has sent them in this tick.
class Seats {
 public:
  using Peers = std::vector<std::shared_ptr<server::Peer>>;
  using HasRequests = std::function<bool(const server::Peer&)>;
  using Welcome = std::function<v1::Welcome(const server::Peer&)>;

  /// One player, with all its connections.
  struct Seat {
    server::Claims claims;
    Peers clients{};  ///< None once it has left.

    /// The one that has its avatar, or else the latest. Null if there is none.
    [[nodiscard]] std::shared_ptr<server::Peer> pilot() const;
  };

  Seats(server::Roster& roster, Welcome welcome) : roster_(roster), welcome_(std::move(welcome)) {}

  /// Returns whether it has a seat, which a viewer has not.
  bool enter(const std::shared_ptr<server::Peer>& peer);
  /// Forgets the clients that have closed and have no request waiting. Returns the players that this leaves with none.
  std::vector<sim::Author> drop_closed(const HasRequests& has_requests);
  void release(sim::Author player) { seats_.erase(player); }

  /// Null if there is none.
  Seat* find(sim::Author player);
  [[nodiscard]] const std::map<sim::Author, Seat>& all() const { return seats_; }
  /// Viewers too.
  [[nodiscard]] Peers select(const std::function<bool(const server::Peer&)>& holds) const;

  /// Brings the roster, the clients and the avatar up to date with a seat's team.
  void announce_team(sim::Author player);
  void send(const Peers& to, const server::Frame& frame);
  void show(const Peers& to, const server::Frame& hud);
  void post(server::Outbox& outbox);

 private:
  struct Client {
    std::shared_ptr<server::Peer> peer;
    server::Frame hud{}, hud_sent{};
  };

  server::Roster& roster_;
  Welcome welcome_;
  std::map<std::uint64_t, Client> clients_;
  std::map<sim::Author, Seat> seats_;
  std::vector<std::pair<std::shared_ptr<server::Peer>, server::Frame>> mail_;
  std::vector<std::uint64_t> shown_;
};

}  // namespace cairn::script
