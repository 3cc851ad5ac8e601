#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "server/net/peer.hpp"

namespace cairn::server {

struct Request {
  std::shared_ptr<Peer> from;
  v1::ClientMessage message;
  Clock::time_point arrived = Clock::now();
  // Set by the inbox.
  std::uint64_t turn = 0;             ///< Rises with each that is popped.
  std::uint64_t round = 0;            ///< In which it came.
  std::size_t bytes = 0, memory = 0;  ///< Its size on the wire, and parsed.
};

/// Carries requests from the network to the tick thread. Clients take turns, so a busy one cannot starve the rest;
/// each client's own requests stay in order.
class Inbox {
 public:
  /// Returns false, and keeps nothing, if that client has too much waiting.
  bool push(Request request);
  std::optional<Request> pop();
  /// Inputs have a lane of their own, so that walking never waits behind an edit.
  std::vector<Request> take_inputs();
  /// Takes back the request that was just popped. None of that client's is popped again in this round. In the next it
  /// is ahead of the others or, if it has had some of its turn, behind them.
  void put_back(Request request, bool was_served);
  /// Returns the number of the new round.
  std::uint64_t begin_round();
  [[nodiscard]] std::size_t size() const;
  /// Whether any request of that client is waiting, other than inputs.
  [[nodiscard]] bool holds(const Peer& peer) const;

 private:
  struct Queue {
    std::deque<Request> requests;
    std::size_t bytes = 0, memory = 0;
  };

  [[nodiscard]] bool has_room_for(const Request& request) const;
  void count(Queue& queue, const Request& request, int sign);

  mutable std::mutex mutex_;
  std::size_t size_ = 0, memory_ = 0;
  std::uint64_t popped_ = 0, round_ = 0;
  std::unordered_map<const Peer*, Queue> queues_;
  std::deque<const Peer*> turns_, passed_over_, served_;
  std::vector<Request> inputs_;
  std::unordered_map<const Peer*, std::size_t> input_counts_;
};

}  // namespace cairn::server
