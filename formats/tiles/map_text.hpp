#pragma once

#include <span>

#include "sim/worldgen/tiles/tile_set.hpp"

/// Macro maps as designers paint them, with one text for each storey. The readers throw tiles::TileError.
namespace cairn::formats {

/// Reads rooms with their paths, as `map_text` writes them.
tiles::RoomMap parse_map(std::span<const std::string> storeys, std::span<const tiles::Landscape> landscapes);
/// Reads rooms alone, a letter for each.
tiles::RoomMap parse_paint(std::span<const std::string> storeys, std::span<const tiles::Landscape> landscapes);

std::vector<std::string> map_text(const tiles::RoomMap& map, std::span<const tiles::Landscape> landscapes);
/// The key `map` of a scene or a tile table.
std::string map_as_toml(const tiles::RoomMap& map, std::span<const tiles::Landscape> landscapes);
/// As "d = dungeon, g = garden".
std::string legend(std::span<const tiles::Landscape> landscapes);

}  // namespace cairn::formats
