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
  std::uint64_t turn = 0;  ///< Rises with each that is popped.
};

/// Carries requests from the network to the tick thread. Clients take turns, so a busy one cannot starve the rest;
/// each client's own requests stay in order.
class Inbox {
 public:
  /// Returns false, and keeps nothing, if that client has too much waiting.
  bool push(Request request);
  std::optional<Request> pop();
  [[nodiscard]] std::size_t size() const;

 private:
  struct Queue {
    std::deque<Request> requests;
    std::size_t bytes = 0;
  };

  mutable std::mutex mutex_;
  std::size_t size_ = 0, bytes_ = 0;
  std::uint64_t popped_ = 0;
  std::unordered_map<const Peer*, Queue> queues_;
  std::deque<const Peer*> turns_;
};

}  // namespace cairn::server
