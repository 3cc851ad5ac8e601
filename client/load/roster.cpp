#include "client/load/roster.hpp"

namespace cairn::client {
namespace {

Seat seat_of(const LoadPlan& plan, int index) {
  const auto servers = static_cast<int>(plan.servers.size());
  const int server = index % servers;
  const auto share_of = [&](int count) -> std::int64_t { return count / servers + (server < count % servers ? 1 : 0); };
  // Each address picks among its own clients, evenly spaced: every nth of all might be at one address. Each starts at
  // another point, so that the picks are spread over the ramp too.
  const std::int64_t all = share_of(plan.clients), start = all * server / servers;
  const auto is_picked = [&](int place, std::int64_t count) { return (start + place * count) % all < count; };
  const int place = index / servers;
  return {index, server, is_picked(place, share_of(plan.verifying_clients)),
          is_picked(place + 1, share_of(plan.slow_clients))};
}

/// An order in which those that verify are together, and so are those that are slow.
int kind_of(const Seat& seat) {
  if (seat.verifying) return seat.slow ? 1 : 0;
  return seat.slow ? 2 : 3;
}

}  // namespace

std::vector<std::vector<Seat>> deal_seats(const LoadPlan& plan) {
  std::vector<Seat> seats(plan.clients);
  for (int index = 0; index < plan.clients; ++index) seats[index] = seat_of(plan, index);
  std::ranges::stable_sort(seats, {}, kind_of);
  std::vector<std::vector<Seat>> shares(plan.threads_used());
  for (std::size_t i = 0; i < seats.size(); ++i) shares[i % shares.size()].push_back(seats[i]);
  for (std::vector<Seat>& share : shares) std::ranges::sort(share, {}, &Seat::index);
  return shares;
}

}  // namespace cairn::client
