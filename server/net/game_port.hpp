#pragma once

#include "client/address.hpp"
#include "server/net/inbox.hpp"

namespace cairn::server {

/// The TCP port for game clients, on a thread of its own that never touches the world.
class GamePort {
 public:
  /// Throws std::runtime_error if the address cannot be bound.
  explicit GamePort(const client::Address& address);
  /// Says goodbye to each client. No Peer may be held beyond this.
  ~GamePort();  // NOLINT(bugprone-exception-escape)

  [[nodiscard]] const client::Address& address() const;
  Inbox& inbox();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cairn::server
