#pragma once

#include "client/client.hpp"
#include "client/load/actor.hpp"
#include "client/load/delta_cache.hpp"
#include "client/load/ground_map.hpp"
#include "client/load/load_test.hpp"

namespace cairn::client {

class Player;

/// What the players of one load test share.
struct Playground {
  const LoadPlan& plan;
  Stopwatch clock{};
  Loop loop{};
  GroundMap ground{};
  DeltaCache deltas{};
  LoadResult result{};
  std::multimap<double, Player*> schedule{};  ///< By when each is next due.
  Timings recent_ack_ms{};
  std::uint64_t latest_tick = 0;
  double latest_tick_at = 0;
};

/// One connection of a load test. It sends what its actor says, and times the replies.
class Player {
 public:
  /// `due` is when it was to connect.
  Player(Playground& ground, int index, double due);

  /// Sends the request that is due, and schedules the next.
  void act();
  /// Adds what is known only at the end to the result.
  void report() const;

  [[nodiscard]] const Client& client() const { return client_; }
  [[nodiscard]] bool awaits_reply() const { return !slow_ && !client_.closed() && !edits_due_.empty(); }

 private:
  struct Sighting {
    std::uint64_t tick = 0;
    double seconds = 0;
  };

  void hear(const v1::ServerMessage& message);
  void start();
  void hear_tick(const v1::Tick& tick);
  void hear_reply(const v1::ServerMessage& reply);

  Playground& ground_;
  int index_;
  bool slow_, verifying_, has_spawned_ = false;
  double connect_due_, welcomed_at_ = 0;
  Client client_;
  std::unique_ptr<Actor> actor_;
  std::unordered_map<std::uint64_t, double> edits_due_;  ///< By number, until answered.
  std::uint64_t first_subscription_ = 0;
  std::optional<double> joining_since_;
  std::optional<Sighting> first_tick_;
  Sighting last_tick_;
};

}  // namespace cairn::client
