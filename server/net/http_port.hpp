#pragma once

#include <functional>
#include <memory>

#include "client/address.hpp"

namespace cairn::server {

struct HttpReply {
  unsigned status = 200;
  std::string body;
};

/// Answers GET and HEAD on a thread of its own, so that probes are answered however busy the game is.
class HttpPort {
 public:
  using Route = std::function<HttpReply(std::string_view path)>;

  /// Throws std::runtime_error if the address cannot be bound.
  HttpPort(const client::Address& address, Route route);
  ~HttpPort();

  [[nodiscard]] const client::Address& address() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cairn::server
