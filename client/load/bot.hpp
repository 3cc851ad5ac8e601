#pragma once

#include <random>

#include "client/client.hpp"
#include "client/load/actor.hpp"
#include "client/load/ground_map.hpp"
#include "client/load/load_test.hpp"

namespace cairn::client {

/// A made-up player: it walks, wanders or flies, watches what is around it, and builds, digs, floods and burns.
class Bot final : public Actor {
 public:
  /// The client must have had its welcome.
  Bot(const Client& client, const GroundMap& ground, std::uint64_t seed, const LoadPlan& plan);

  [[nodiscard]] double due() const override { return std::min({next_move_, next_edit_, next_input_}); }
  v1::ClientMessage next() override;
  void hear_avatar(const v1::OwnAvatar& own) override;

 private:
  int between(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }
  /// From half of the mean to one and a half times it, so that bots do not fall into step.
  double about(double mean) { return mean * between(500, 1500) / 1000; }
  [[nodiscard]] sim::CellPos ground_near(int reach);
  v1::ClientMessage edit();
  v1::ClientMessage spawn();
  v1::ClientMessage steer();

  const Client& client_;
  const GroundMap& ground_;
  std::mt19937_64 random_;
  sim::Box world_;
  sim::CellPos place_;
  sim::CellPos flight_;  ///< Its step in each second.
  double edit_period_, next_edit_, next_move_ = 0, next_input_;
  bool only_builds_, walks_, has_asked_to_spawn_ = false, has_avatar_ = false;
  int yaw_ = 0;
  sim::CellPos steered_at_{};
};

}  // namespace cairn::client
