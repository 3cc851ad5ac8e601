#pragma once

#include <map>

#include "proto/transport/address.hpp"
#include "server/access/reloading.hpp"
#include "server/access/tokens.hpp"
#include "server/limits.hpp"
#include "server/net/inbox.hpp"
#include "server/observe/metrics.hpp"

namespace cairn::server {

/// What the clients of both ports share: who may come in, how many have, and the way to the tick. For any thread.
class Lobby {
 public:
  /// Throws formats::InputError.
  Lobby(const Limits& limits, const TokenOptions& tokens, Metrics& metrics);

  struct Seat {
    bool taken = false;                    ///< Then the client must `leave` in the end.
    std::optional<v1::Goodbye> no_room{};  ///< If the seat is taken all the same, it is a spare one.
  };
  Seat enter(const proto::Address& from);
  void leave(const proto::Address& from);
  /// Throws BadToken.
  Claims identify(const v1::Hello& hello, const proto::Address& from);
  /// Puts it in the inbox. If that has no room, returns the reply.
  Frame pass_on(Request request);
  [[nodiscard]] std::vector<std::string> operators_secrets() { return tokens_.get()->operators_secrets(); }
  /// It needs no token. That never changes while it runs.
  [[nodiscard]] bool is_open() const { return is_open_; }
  /// The refusal of a request for which there is no room.
  Frame refuse_as_busy(std::uint64_t number);
  /// Counts it, and logs it unless there is a stream of them.
  void note(const v1::Goodbye& goodbye, const proto::Address& to);

  const Limits limits;
  Metrics& metrics;
  Inbox inbox;

 private:
  Reloading<Tokens> tokens_;
  bool is_open_;
  std::mutex mutex_;
  int clients_ = 0;
  std::map<std::string, int> clients_by_host_;
  Allowance log_lines_;
};

v1::Goodbye make_goodbye(v1::Goodbye::Reason reason, std::string detail);

}  // namespace cairn::server
