#pragma once

#include "client/client.hpp"
#include "client/load/actor.hpp"
#include "client/load/delta_cache.hpp"
#include "client/load/ground_map.hpp"
#include "client/load/roster.hpp"

namespace cairn::client {

class Player;

/// A tick, and when it was heard of.
struct Sighting {
  std::uint64_t tick = 0;
  double seconds = 0;
};

/// What the players of one thread share. Other threads have the same plan, clock and map.
struct Playground {
  const LoadPlan& plan;
  const Stopwatch& clock;
  GroundMap& ground;
  Loop loop{};
  DeltaCache deltas{};
  LoadResult result{};
  std::multimap<double, Player*> schedule{};  ///< By when each is next due.
  Timings recent_ack_ms{};
  Sighting latest_tick{};
};

/// One connection of a load test. It sends what its actor says, and times the replies.
class Player {
 public:
  /// `due` is when it was to connect.
  Player(Playground& ground, const Seat& seat, double due);

  /// Sends the request that is due, and schedules the next.
  void act();
  /// Adds what is known only at the end to the result.
  void report() const;

  [[nodiscard]] const Client& client() const { return client_; }
  [[nodiscard]] bool awaits_reply() const { return !seat_.slow && !client_.closed() && !edits_due_.empty(); }

 private:
  void hear(const v1::ServerMessage& message);
  void start();
  void hear_tick(const v1::Tick& tick);
  void hear_reply(const v1::ServerMessage& reply);

  Playground& ground_;
  Seat seat_;
  bool has_spawned_ = false;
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
