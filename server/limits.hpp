#pragma once

#include <chrono>
#include <cstdint>

/// What one client, and all together, may ask of the server. docs/protocol.md lists the same.
namespace cairn::server::limits {

inline constexpr std::size_t clients = 4096;
inline constexpr std::chrono::seconds time_to_say_hello{10};

inline constexpr std::size_t waiting_requests = 256;
inline constexpr std::size_t waiting_request_bytes = std::size_t{2} << 20;

inline constexpr std::int64_t cells_per_edit = std::int64_t{1} << 22;
inline constexpr std::int64_t chunks_per_edit = 4096;
inline constexpr int cells_per_set = 16384;
inline constexpr int cells_per_what_if = 4096;
inline constexpr std::int64_t cells_per_flow_query = 4096;
/// Requests beyond these wait for the next tick.
inline constexpr std::int64_t edited_cells_per_tick = cells_per_edit;
inline constexpr int what_ifs_per_tick = 4;
inline constexpr std::int64_t flow_cells_per_tick = 65536;
inline constexpr int requests_per_tick = 8192;

inline constexpr std::int64_t chunks_per_region = 16384;
inline constexpr std::size_t snapshots_per_client_and_tick = 128;
inline constexpr std::size_t new_snapshots_per_tick = 512;
inline constexpr std::size_t events_per_tick = 256;
inline constexpr std::size_t problems_per_reply = 256;

/// A client with this much unsent gets no more chunk data until it has read some.
inline constexpr std::size_t stream_budget_bytes = std::size_t{1} << 20;
/// A client with this much unsent is dropped.
inline constexpr std::size_t unsent_bytes = std::size_t{8} << 20;

}  // namespace cairn::server::limits
