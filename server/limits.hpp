#pragma once

#include <cstdint>
#include <optional>

/// What one client, and all together, may ask of the server. docs/protocol.md lists the same.
namespace cairn::server {

namespace limits {

inline constexpr std::size_t hello_bytes = 4096;
inline constexpr int clients_per_address = 64;
/// Beyond both limits on clients, for those with an operator's token.
inline constexpr int spare_seats = 4;

inline constexpr std::size_t waiting_requests = 256;
inline constexpr std::size_t waiting_request_bytes = std::size_t{2} << 20;
/// Of all clients. Beyond it, only small requests are taken.
inline constexpr std::size_t all_waiting_bytes = std::size_t{32} << 20, small_request_bytes = 256;

inline constexpr std::int64_t cells_per_edit = std::int64_t{1} << 22;
inline constexpr std::int64_t chunks_per_edit = 4096;
inline constexpr int cells_per_set = 16384;
inline constexpr int cells_per_what_if = 4096;
inline constexpr std::int64_t cells_per_flow_query = 4096;
inline constexpr int chunks_per_resend = 4096;
inline constexpr std::uint32_t ticks_per_step = 1000;
/// Requests beyond these wait for the next tick.
inline constexpr std::int64_t edited_cells_per_tick = cells_per_edit;
inline constexpr std::size_t edit_bytes_per_tick = std::size_t{8} << 20;
inline constexpr int costly_queries_per_tick = 4;
inline constexpr std::int64_t flow_cells_per_tick = 65536;
inline constexpr int requests_per_tick = 8192;

inline constexpr int chunks_per_region = 16384;
inline constexpr std::size_t snapshots_per_client_and_tick = 128;
inline constexpr std::size_t new_snapshots_per_tick = 512;
inline constexpr std::size_t events_per_tick = 256;
inline constexpr std::size_t problems_per_reply = 256;
inline constexpr int awake_chunks_per_phase = 4096;

/// A client with this much unsent beyond its buffer is dropped.
inline constexpr std::size_t unsent_reply_bytes = std::size_t{2} << 20;
/// All clients' costly queries together get this many times what one client's do.
inline constexpr double query_shares = 5;

}  // namespace limits

/// The limits that an operator can set.
struct Limits {
  int clients = 4096;
  /// If not set, limits::clients_per_address, and none for loopback.
  std::optional<int> clients_per_address{};
  int message_kib = 1024;
  double hello_seconds = 10;
  int idle_seconds = 120;
  int chunks_per_region = limits::chunks_per_region;
  /// A client with this much unsent gets no more of the stream until it has read some.
  int buffer_kib = 1024;
  /// Of the tick thread's time, for each client's what-if and awake queries.
  double query_ms_per_second = 50;
  int world_mib = 4096;
  // For players.
  int edits_per_second = 50;
  int cells_per_edit = 32768;

  [[nodiscard]] std::size_t buffer_bytes() const { return static_cast<std::size_t>(buffer_kib) << 10; }
};

}  // namespace cairn::server
