#pragma once

#include <map>

#include "proto/transport/address.hpp"
#include "server/access/tokens.hpp"
#include "server/limits.hpp"
#include "server/net/inbox.hpp"
#include "server/observe/metrics.hpp"

namespace cairn::server {

/// What the clients of both ports share: who may come in, how many have, and the way to the tick. For any thread.
class Lobby {
 public:
  Lobby(const Limits& limits, Tokens tokens, Metrics& metrics)
      : limits(limits), tokens(std::move(tokens)), metrics(metrics) {}

  struct Seat {
    bool taken = false;                    ///< Then the client must `leave` in the end.
    std::optional<v1::Goodbye> no_room{};  ///< If the seat is taken all the same, it is a spare one.
  };
  Seat enter(const proto::Address& from);
  void leave(const proto::Address& from);
  /// ROLE_UNSPECIFIED if it may not come in.
  [[nodiscard]] v1::Role role_of(std::string_view token, const proto::Address& from) const;
  /// Counts it, and logs it unless there is a stream of them.
  void note(const v1::Goodbye& goodbye, const proto::Address& to);

  const Limits limits;
  const Tokens tokens;
  Metrics& metrics;
  Inbox inbox;

 private:
  std::mutex mutex_;
  int clients_ = 0;
  std::map<std::string, int> clients_by_host_;
  Allowance log_lines_;
};

v1::Goodbye make_goodbye(v1::Goodbye::Reason reason, std::string detail);

}  // namespace cairn::server
