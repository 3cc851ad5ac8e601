#pragma once

#include <random>

#include "client/client.hpp"

namespace cairn::client {

/// A made-up player: it wanders, watches what is around it, and builds, digs, floods and burns.
class Bot {
 public:
  /// The client must have had its welcome.
  Bot(const Client& client, std::uint64_t seed);

  /// Walks on, and returns the subscription for the new place.
  v1::ClientMessage move();
  v1::ClientMessage edit();

 private:
  int between(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }
  [[nodiscard]] sim::CellPos ground_under(sim::CellPos pos) const;

  const Client& client_;
  std::mt19937_64 random_;
  sim::Box world_;
  sim::CellPos place_;
};

}  // namespace cairn::client
