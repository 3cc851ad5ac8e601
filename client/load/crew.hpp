#pragma once

#include <deque>

#include "client/load/player.hpp"

namespace cairn::client {

/// How far some players have come. The counts are since the start.
struct Tally {
  int tried = 0, open = 0,
      playing = 0;  ///< Clients that began to connect, those not closed, and of those the welcomed.
  std::uint64_t edits_acked = 0, refused = 0, bytes_received = 0;
  Timings recent_ack_ms;  ///< Since the last tally.
  Sighting latest_tick;

  void merge(const Tally& other);
};

/// The players of a load test that share a thread.
class Crew {
 public:
  Crew(const LoadPlan& plan, const Stopwatch& clock, GroundMap& ground, std::vector<Seat> seats);

  /// Connects and sends what is due, and then reads for a millisecond.
  void take_turn();
  /// From now on it only reads, as it does once the plan's time is up.
  void stop_playing() { is_playing_ = false; }

  Tally take_tally();
  [[nodiscard]] bool awaits_reply() const { return std::ranges::any_of(players_, &Player::awaits_reply); }
  /// Once, at the end. It has no timeline.
  LoadResult report();

 private:
  void connect_due();
  void send_due();

  Playground ground_;
  std::vector<Seat> seats_;
  std::deque<Player> players_;
  bool is_playing_ = true;
};

}  // namespace cairn::client
