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

inline constexpr int clients_per_subject = 8;
/// The players that a world remembers. Beyond these it forgets those that it has not seen for longest.
inline constexpr std::size_t subjects = 1 << 18, guests = 1 << 16, bans = 1 << 15;
inline constexpr int players_per_question = 256;
inline constexpr std::size_t players_per_list = 1024;
/// Of one reply. The rest are for the next.
inline constexpr std::size_t client_list_bytes = 900 << 10;

inline constexpr int inputs_per_second = 60;
inline constexpr std::size_t waiting_inputs = 64;
inline constexpr std::uint64_t input_ticks_ahead = 40;

inline constexpr std::size_t waiting_requests = 256;
inline constexpr std::size_t waiting_request_bytes = std::size_t{2} << 20;
/// In memory, where a request may be many times as large: of one client, and of all. Beyond the second, only small
/// requests are taken.
inline constexpr std::size_t waiting_memory = std::size_t{6} << 20, all_waiting_memory = std::size_t{32} << 20;
inline constexpr std::size_t small_request_bytes = 64;

inline constexpr std::int64_t cells_per_edit = std::int64_t{1} << 22;
inline constexpr std::int64_t chunks_per_edit = 4096;
inline constexpr int cells_per_set = 16384;
/// That an edit or a what-if reaches. A player may have one for so many of `Limits::cells_per_edit`, and at least as
/// many as by default. Terrain that is made on demand costs more, so there the limits are so many times lower.
inline constexpr int columns_per_edit = 4096, cells_per_column = 32, terrain_factor = 8;
inline constexpr int expectations_per_edit = 256;
inline constexpr std::int64_t expected_cells = 32768, cells_per_box_query = 32768, columns_per_box_query = 64;
/// An operator's edit that is larger is nobody's, since listing its cells would take many times what it does.
inline constexpr std::int64_t cells_per_traced_edit = 1 << 18;
inline constexpr std::size_t entries_per_history = 256, waiting_world_orders = 16;
inline constexpr int cells_per_what_if = 4096;
inline constexpr std::int64_t cells_per_flow_query = 4096;
inline constexpr int chunks_per_resend = 4096;
inline constexpr std::uint32_t ticks_per_step = 1000;
/// Of edits that wait in a pause, and that a what-if takes into account.
inline constexpr std::int64_t waiting_cells_per_what_if = 65536;
/// Requests beyond these wait for the next tick.
inline constexpr int costly_queries_per_tick = 4;
inline constexpr int requests_per_tick = 8192;
/// What-ifs that are finished outside the tick, at once. More are refused.
inline constexpr int slow_answers = 8, slow_answers_per_client = 2;

inline constexpr int chunks_per_region = 16384;
inline constexpr std::size_t snapshots_per_client_and_tick = 128;
inline constexpr std::size_t new_snapshots_per_tick = 512;
inline constexpr std::uint64_t notice_ticks = 300;
inline constexpr std::size_t events_per_tick = 256;
/// Of bodies, to all clients of one process. Beyond that they take turns, and each has one in so many ticks at least.
inline constexpr std::size_t pose_bytes_per_tick = std::size_t{3} << 20;
inline constexpr std::uint64_t ticks_between_poses = 4;
inline constexpr int awake_chunks_per_phase = 4096;

inline constexpr std::size_t gateways = 256;
/// That one gateway follows, of each channel.
inline constexpr std::size_t columns_per_gateway = 1 << 17;

// Of a script. docs/scripts.md lists them.
inline constexpr std::size_t message_name_bytes = 64, message_json_bytes = 16 << 10;
inline constexpr std::size_t said_bytes = 1024, hud_text_bytes = 256, hud_entries = 8;
inline constexpr std::size_t stored_key_bytes = 256, stored_value_bytes = 64 << 10, stored_bytes = 64 << 20;
inline constexpr std::size_t keys_per_list = 1000;
inline constexpr std::size_t script_edits_per_tick = 8192, script_callbacks = 1 << 16, handlers_per_event = 64;
inline constexpr std::size_t waiting_events = 1 << 14, bots = 256, heard_by_bot = 64;
inline constexpr std::int64_t script_edit_ms_per_tick = 250;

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
  /// Of the work that requests are priced in, for each client but an operator.
  double work_ms_per_second = 200;
  int world_mib = 4096;
  // For players.
  int edits_per_second = 50;
  int cells_per_edit = 32768;
  // For a script.
  int script_instructions = 1'000'000;  ///< Of one call.
  int script_memory_mib = 64;

  [[nodiscard]] std::size_t buffer_bytes() const { return static_cast<std::size_t>(buffer_kib) << 10; }
};

}  // namespace cairn::server
