#pragma once

#include "server/limits.hpp"
#include "server/net/inbox.hpp"
#include "server/refused.hpp"

namespace cairn::server {

/// Keeps the queries whose cost is not known beforehand to their share of the time: each client's, and everyone's.
class QueryTime {
 public:
  explicit QueryTime(const Limits& limits) : limits_(limits) {}

  /// Throws Refused.
  void require_some(const Request& request) {
    const double own = request.from->limits_in(limits_).query_ms_per_second;
    if (!request.from->standing.quota->query_time.has_some(own, request.arrived) ||
        !everyones_time_.has_some(limits::query_shares * limits_.query_ms_per_second, request.arrived)) {
      throw Refused(v1::Refusal::REASON_TOO_COSTLY, "such queries have had their share of the server's time");
    }
  }

  void spend(const Request& request, double ms) {
    for (Allowance* time : {&request.from->standing.quota->query_time, &everyones_time_}) time->spend(ms);
  }

 private:
  Limits limits_;
  Allowance everyones_time_;
};

}  // namespace cairn::server
