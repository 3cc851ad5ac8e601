#pragma once

#include <cstdint>
#include <vector>

#include "client/address.hpp"

namespace cairn::client {

struct LoadPlan {
  Address server;
  int clients = 10;
  double seconds = 10;
  std::uint64_t seed = 0;
};

struct LoadResult {
  int welcomed = 0, disconnects = 0;
  std::uint64_t refused = 0, unanswered = 0, mismatches = 0, bytes_received = 0;
  std::vector<double> ack_ms;  ///< One for each edit that was acknowledged.
  std::string last_disconnect;
};

/// Plays bots against a server, on the calling thread. Each makes four edits and one move a second.
LoadResult run_load_test(const LoadPlan& plan);

}  // namespace cairn::client
