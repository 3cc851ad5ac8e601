#pragma once

#include <set>

#include "server/audience/audience.hpp"
#include "server/nats/line.hpp"
#include "server/net/lobby.hpp"

namespace cairn::server {

/// Passes a gateway's requests to the world over one link, and the replies back. No request is ever sent over a second
/// link, so none can be applied twice.
class Forwarder {
 public:
  Forwarder(Lobby& lobby, Line& line, Audience& audience) : lobby_(lobby), line_(line), audience_(audience) {}

  /// Empties the inbox, as far as the link has room. Returns whether any of it should not wait to be sent.
  bool forward(const std::optional<sim::Box>& bounds, Clock::time_point now);
  void deliver(const wire::ToGateway& note, Outbox& outbox);
  /// Call for each of the world's ticks, and now and then without. It renews what each client may send, answers what
  /// the world need not hear, and tells it of those that have left.
  void begin_round(std::uint64_t tick, Outbox& outbox);
  void dismiss_all(v1::Goodbye::Reason reason, const std::string& detail);

  /// Null once it has left.
  [[nodiscard]] Peer* find(std::uint64_t client) const;

 private:
  struct Client {
    std::shared_ptr<Peer> peer;
    bool has_joined = false;
    std::multiset<std::uint64_t> unanswered{};
    std::uint64_t subscription = 0;  ///< The number of its last Subscribe.
    Allowance parsing{};  ///< The world parses a request before it can refuse it, for all gateways on one thread.
    /// What it has sent in one round. The world would refuse more, so more is not let through to it.
    struct Sent {
      std::uint64_t round = 0;
      std::size_t requests = 0, bytes = 0, inputs = 0;
    } sent{};
  };

  Client::Sent& sent_by(Client& client) const;
  /// A Subscribe that changes nothing but its number. Most that a game sends as its player moves are such.
  bool take_repeat(Client& client, const v1::ClientMessage& message, const sim::Box& bounds);
  bool forward_inputs();
  void send(const Request& request);

  Lobby& lobby_;
  Line& line_;
  Audience& audience_;
  std::unordered_map<std::uint64_t, Client> clients_;             ///< By id.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> repeats_;  ///< Of each: its client and its number.
  std::uint64_t round_ = 1;
};

}  // namespace cairn::server
