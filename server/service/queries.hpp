#pragma once

#include "server/limits.hpp"
#include "server/net/inbox.hpp"
#include "server/source.hpp"

namespace cairn::server {

/// Its cost follows the world, and is not known until it has been answered.
inline bool is_costly(const v1::ClientMessage& message) { return message.has_what_if() || message.has_ask_awake(); }

/// Answers questions about the world, and keeps the costly ones to their share of the time.
class Queries {
 public:
  Queries(Source& source, const Limits& limits) : source_(source), ms_per_second_(limits.query_ms_per_second) {}

  /// Throws Refused, also if the request is no query.
  /// `waiting` are the edits that a pause holds back.
  v1::ServerMessage answer(const Request& request, std::span<const sim::Edit> waiting);
  /// Throws Refused if it is a costly one, and such queries have had their time.
  void require_time(const Request& request);

 private:
  v1::ServerMessage look_up(const v1::ClientMessage& query, std::span<const sim::Edit> waiting);

  Source& source_;
  double ms_per_second_;
  Allowance everyones_time_;
};

}  // namespace cairn::server
