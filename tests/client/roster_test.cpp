#include "client/load/roster.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace cairn::client {
namespace {

LoadPlan plan_of(int clients, int servers, int threads, int verifying, int slow) {
  return {.servers = std::vector<Address>(servers),
          .clients = clients,
          .threads = threads,
          .verifying_clients = verifying,
          .slow_clients = slow};
}

std::vector<Seat> by_index(const LoadPlan& plan) {
  std::vector<Seat> all(plan.clients);
  for (const std::vector<Seat>& share : deal_seats(plan)) {
    for (const Seat& seat : share) all.at(seat.index) = seat;
  }
  return all;
}

void expect_even_shares(const LoadPlan& plan, int total, const std::function<bool(const Seat&)>& counts) {
  std::vector<int> by_thread, by_server(plan.servers.size());
  for (const std::vector<Seat>& share : deal_seats(plan)) {
    by_thread.push_back(static_cast<int>(std::ranges::count_if(share, counts)));
    for (const Seat& seat : share) by_server.at(seat.server) += counts(seat) ? 1 : 0;
  }
  for (const std::vector<int>& shares : {by_thread, by_server}) {
    EXPECT_EQ(std::accumulate(shares.begin(), shares.end(), 0), total);
    EXPECT_LE(std::ranges::max(shares) - std::ranges::min(shares), 1);
  }
}

void expect_even_shares(const LoadPlan& plan) {
  SCOPED_TRACE(testing::Message() << plan.clients << " clients, " << plan.servers.size() << " addresses, "
                                  << plan.threads << " threads, " << plan.verifying_clients << " verify");
  expect_even_shares(plan, plan.clients, [](const Seat&) { return true; });
  expect_even_shares(plan, plan.verifying_clients, &Seat::verifying);
  expect_even_shares(plan, plan.slow_clients, &Seat::slow);
}

TEST(Roster, EachKindOfClientIsSpreadOverAddressesAndThreads) {
  for (const int clients : {1, 7, 10, 64}) {
    for (const int servers : {1, 2, 4, 9}) {
      for (const int threads : {1, 2, 3, 4}) {
        for (int verifying = 0; verifying <= clients; ++verifying)
          expect_even_shares(plan_of(clients, servers, threads, verifying, clients / 4));
      }
    }
  }
}

TEST(Roster, TheLargestTestsDoNotOverflow) {
  expect_even_shares(plan_of(65536, 1, 3, 65535, 50001));
  expect_even_shares(plan_of(65535, 256, 256, 40000, 65535));
}

TEST(Roster, ASeatFollowsItsIndexWhateverTheThreads) {
  const std::vector<Seat> alone = by_index(plan_of(50, 3, 1, 16, 5));
  for (int index = 0; index < 50; ++index) EXPECT_EQ(alone[index].server, index % 3);
  for (const int threads : {2, 3, 256}) EXPECT_EQ(by_index(plan_of(50, 3, threads, 16, 5)), alone);
}

TEST(Roster, EachThreadHasClientsInTheOrderOfTheRamp) {
  EXPECT_EQ(deal_seats(plan_of(3, 1, 8, 1, 1)).size(), 3);
  for (const std::vector<Seat>& share : deal_seats(plan_of(50, 2, 4, 16, 5)))
    EXPECT_TRUE(std::ranges::is_sorted(share, {}, &Seat::index));
}

}  // namespace
}  // namespace cairn::client
