#pragma once

#include "formats/text/field.hpp"
#include "formats/tiles/tiled_scene.hpp"

/// Pins, and the saved table, which is a map with a pin for every room. The readers throw InputError.
namespace cairn::formats {

tiles::Pins read_pins(const Field& list, const tiles::TileSet& set, const tiles::RoomMap& map);
/// From the command line; see TileOverrides.
std::pair<tiles::RoomPos, tiles::Pin> parse_pin(const std::string& text, const tiles::TileSet& set,
                                                const tiles::RoomMap& map);

struct SavedTable {
  tiles::RoomMap map;
  tiles::Pins pins;
};

/// Without `with_tiles` it gives the map alone, which stays good when tiles are renamed or removed.
SavedTable load_tile_table(const std::filesystem::path& path, const tiles::TileSet& set, bool with_tiles);

}  // namespace cairn::formats
