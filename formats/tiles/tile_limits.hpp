#pragma once

#include <cstddef>
#include <cstdint>

// docs/tile-maps.md lists these.
namespace cairn::formats {

inline constexpr int widest_map = 128;
inline constexpr int most_storeys = 8;
inline constexpr std::size_t most_rooms = 1 << 14;
inline constexpr std::int64_t most_map_cells = 1 << 26;

inline constexpr int smallest_room = 3, largest_room = 64;
inline constexpr std::size_t most_own_tiles = 1024;
inline constexpr std::int64_t most_tile_cells = 1 << 24;  ///< Of all a scene's own tiles together.
inline constexpr std::size_t most_edge_types = 128;
inline constexpr std::size_t most_listed_landscapes = 256;
inline constexpr std::size_t longest_tile_name = 64;
inline constexpr int heaviest_tile = 10'000;
inline constexpr std::size_t most_table_bytes = 4 << 20;

}  // namespace cairn::formats
