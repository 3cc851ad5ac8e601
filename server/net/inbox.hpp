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
};

/// Carries requests from the network to the tick thread. Clients take turns, so a busy one cannot starve the rest;
/// each client's own requests stay in order.
class Inbox {
 public:
  /// Returns false, and keeps nothing, if that client has too much waiting.
  bool push(Request request);
  std::optional<Request> pop();

 private:
  struct Queue {
    std::deque<Request> requests;
    std::size_t bytes = 0;
  };

  std::mutex mutex_;
  std::unordered_map<const Peer*, Queue> queues_;
  std::deque<const Peer*> turns_;
};

}  // namespace cairn::server
