#pragma once

#include <functional>
#include <optional>

#include "client/client.hpp"
#include "client/load/session.hpp"
#include "core/timings.hpp"

namespace cairn::client {

struct LoadPlan {
  std::vector<Address> servers;  ///< At least one, and all of one world. Clients are dealt to them in turn.
  ClientOptions access{};
  int clients = 10, threads = 1;
  double seconds = 10;
  double ramp_seconds = 0;  ///< The clients connect evenly over the first so many.
  std::uint64_t seed = 0;
  int verifying_clients = 10, slow_clients = 0;
  std::size_t slow_bytes_per_second = 16384;
  double edits_per_second = 1;       ///< Of each bot.
  int flight_speed = 0;              ///< Cells a second. At 0, bots keep to the ground.
  bool walks = true;                 ///< They have avatars, unless they fly.
  bool only_builds = false;          ///< They build and dig, but neither flood nor burn.
  const Session* session = nullptr;  ///< If set, its players take the place of bots.
  double speed = 1;

  [[nodiscard]] int threads_used() const { return std::min(threads, clients); }
};

/// One second of a test.
struct LoadSample {
  double seconds = 0;  ///< At its end.
  int clients = 0;
  std::uint64_t edits_acked = 0, refused = 0, bytes_received = 0;
  std::optional<double> ack_p50_ms{}, ack_p99_ms{};
  std::optional<double> tick_rate{};  ///< None until a whole second has been watched.
};

/// How the clients of one address fared.
struct ServerResult {
  int tried = 0, welcomed = 0, disconnects = 0, slow_disconnects = 0;
  std::map<std::string, std::uint64_t> disconnect_reasons;

  [[nodiscard]] bool let_nobody_in() const { return tried > 0 && welcomed == 0; }
};

/// Slow readers are left out of the times, of `unanswered` and of `disconnects`: those would only measure the throttle.
struct LoadResult {
  int welcomed = 0, avatars = 0, disconnects = 0, slow_disconnects = 0;
  std::uint64_t edits_acked = 0, refused = 0, unanswered = 0, mismatches = 0, bytes_received = 0;
  Timings ack_ms;     ///< From when each edit was due to be sent.
  Timings join_ms;    ///< To connect, be welcomed, and get the whole of the first region.
  Timings late_ms;    ///< How late this process sent each request.
  Timings bytes;      ///< Received by each client.
  Timings byte_rate;  ///< The same, for each second that it was there.
  Timings tick_rate;  ///< As each client saw it.
  std::map<std::string, std::uint64_t> refusals, disconnect_reasons;
  std::vector<ServerResult> servers;  ///< In the plan's order.
  std::vector<LoadSample> timeline;
};

/// Plays clients against a world, on threads of its own. `watch` hears of each second on the calling thread, and
/// returns false to stop early. What a thread throws is thrown from here, at the end of that second.
LoadResult run_load_test(const LoadPlan& plan, const std::function<bool(const LoadSample&)>& watch);

}  // namespace cairn::client
