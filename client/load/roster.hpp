#pragma once

#include "client/load/load_test.hpp"

namespace cairn::client {

/// Where one client of a load test connects, and how it reads. The number of threads has no say in it.
struct Seat {
  int index = 0;
  int server = 0;  ///< Among the plan's.
  bool verifying = false, slow = false;

  bool operator==(const Seat&) const = default;
};

/// The clients of each thread, in the order in which they connect. No thread is without one. Addresses have even
/// shares of all the clients, of those that verify and of those that are slow, and so have threads.
std::vector<std::vector<Seat>> deal_seats(const LoadPlan& plan);

}  // namespace cairn::client
