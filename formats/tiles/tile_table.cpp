#include "formats/tiles/tile_table.hpp"

#include <set>
#include <sstream>

#include "formats/input_error.hpp"
#include "formats/text/text.hpp"
#include "formats/tiles/map_text.hpp"
#include "formats/tiles/tile_fields.hpp"
#include "formats/tiles/tile_limits.hpp"

namespace cairn::formats {
namespace {

constexpr std::int64_t newest_table_version = 1;
constexpr auto tile_table_keys = std::to_array<std::string_view>({"version", "map", "tiles"});
constexpr auto pin_keys = std::to_array<std::string_view>({"room", "tile", "turn"});

/// Throws tiles::TileError.
void require_known(tiles::RoomPos pos, const tiles::Pin& pin, const tiles::TileSet& set, const tiles::RoomMap& map) {
  if (!map.has(pos)) throw tiles::TileError("the map has no room " + to_text(pos) + "; that is [x, storey, z], from 0");
  if (!set.named(pin.tile).empty()) return;
  // The built-in tiles are too many to list, so their families stand for them.
  std::set<std::string_view> families;
  for (const tiles::Tile& tile : set.tiles())
    families.insert(std::string_view(tile.name).substr(0, tile.name.rfind('/')));
  throw tiles::TileError("unknown tile " + in_quotes(pin.tile) +
                         suggestion(pin.tile, std::vector(families.begin(), families.end())));
}

}  // namespace

tiles::Pins read_pins(const Field& list, const tiles::TileSet& set, const tiles::RoomMap& map) {
  tiles::Pins pins;
  for (const Field& field : at_most(list, most_rooms, "a list of tables, each with a 'room' and a 'tile'")) {
    field.allow_only(pin_keys);
    const tiles::RoomPos pos = field.require("room").triple();
    tiles::Pin pin{lower_case(field.require("tile").text())};
    if (const auto turn = field.find("turn")) pin.turn = turn->whole(0, tiles::side_count - 1);
    blaming(field, [&] { require_known(pos, pin, set, map); });
    if (!pins.emplace(pos, pin).second) field.refuse("room " + to_text(pos) + " has a tile already");
  }
  return pins;
}

std::pair<tiles::RoomPos, tiles::Pin> parse_pin(const std::string& text, const tiles::TileSet& set,
                                                const tiles::RoomMap& map) {
  const std::string preface = "--pin " + in_quotes(text) + ": ";
  std::istringstream parts(lower_case(text));
  tiles::RoomPos pos;
  tiles::Pin pin;
  std::string signs(3, ' '), turn;
  parts >> pos.x >> signs[0] >> pos.y >> signs[1] >> pos.z >> signs[2];
  const bool named = std::getline(parts, pin.tile, '@') && signs == ",,=";
  const bool turned = !parts.eof();
  std::getline(parts, turn);
  if (!named || (turned && (turn.size() != 1 || turn[0] < '0' || turn[0] > '3'))) {
    throw InputError(preface + "must be X,STOREY,Z=TILE, or X,STOREY,Z=TILE@TURN with a turn from 0 to 3");
  }
  if (turned) pin.turn = turn[0] - '0';
  try {
    require_known(pos, pin, set, map);
  } catch (const tiles::TileError& error) {
    throw InputError(preface + error.what());
  }
  return {pos, pin};
}

SavedTable load_tile_table(const std::filesystem::path& path, const tiles::TileSet& set, bool with_tiles) {
  const std::string file_name = path.string();
  // Opening a pipe or a terminal would wait for ever.
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) throw InputError(escaped(file_name) + ": is not an ordinary file");
  const toml::table document = parse_toml(read_file(path, most_table_bytes), file_name);
  const Field root(document, file_name);
  root.require("version").require_version("tile table", newest_table_version);
  root.allow_only(tile_table_keys);
  const Field text = root.require("map"), list = root.require("tiles");
  SavedTable saved{blaming(text, [&] { return parse_map(read_storeys(text), set.landscapes); }), {}};
  if (!with_tiles) return saved;
  saved.pins = read_pins(list, set, saved.map);
  for (const tiles::RoomPos pos : saved.map.places()) {
    if (!saved.pins.contains(pos)) list.refuse("room " + to_text(pos) + " has no tile");
  }
  return saved;
}

std::string tile_table_text(const tiles::TileMap& map) {
  std::ostringstream text;
  text << tile_table_magic << "\nversion = " << newest_table_version << '\n'
       << map_as_toml(map.rooms, map.set.landscapes) << "tiles = [\n";
  for (const tiles::RoomPos pos : map.rooms.places()) {
    const tiles::Choice choice = map.table[pos];
    text << "  { room = " << to_text(pos) << ", tile = \"" << map.set.tiles()[choice.tile].name
         << "\", turn = " << int{choice.turn} << " },\n";
  }
  return text.str() + "]\n";
}

}  // namespace cairn::formats
