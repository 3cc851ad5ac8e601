#pragma once

#include "proto/transport/tls.hpp"
#include "server/net/lobby.hpp"
#include "server/net/site.hpp"

namespace cairn::server {

/// A listening socket and its connections, on a thread of its own that never touches the world.
class Port {
 public:
  /// With a site it speaks HTTP, and game clients come by WebSocket. Throws std::runtime_error if the address cannot be
  /// bound, and std::invalid_argument for a bad certificate or key.
  Port(const proto::Address& address, const std::optional<proto::Identity>& tls, Lobby& lobby,
       std::optional<Site> site = std::nullopt);
  /// Closes, waits a moment for the goodbyes, and empties the inbox. No Peer may be held beyond this.
  ~Port();  // NOLINT(bugprone-exception-escape)

  /// Stops listening, and says goodbye to each client.
  void close();
  /// With the port that the system chose, if 0 was asked for.
  [[nodiscard]] const proto::Address& address() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cairn::server
