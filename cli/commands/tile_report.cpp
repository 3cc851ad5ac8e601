#include "cli/commands/tile_report.hpp"

#include "cli/commands/json.hpp"
#include "formats/text/text.hpp"
#include "formats/tiles/map_text.hpp"

namespace cairn::commands {
namespace {

Json room_as_json(const tiles::TileMap& map, tiles::RoomPos pos) {
  const tiles::Choice choice = map.table[pos];
  const tiles::Key key = map.set.key_of(choice);
  Json open = Json::array(), edges = Json::object();
  for (const int side : {tiles::north, tiles::east, tiles::south, tiles::west}) {
    if (key.path.leads(side)) open.push_back(tiles::side_names[side]);
    edges[std::string(tiles::side_names[side])] = map.set.edge_names()[key.edges[side]];
  }
  return {{"room", {pos.x, pos.y, pos.z}},
          {"landscape", map.set.landscapes[map.rooms[pos].landscape].name},
          {"path", key.path.shape()},
          {"open", open},
          {"stairs", tiles::stair_names[static_cast<int>(key.path.stairs)]},
          {"tile", map.set.tiles()[choice.tile].name},
          {"turn", choice.turn},
          {"edges", edges}};
}

Json seed_as_json(const std::optional<std::uint64_t>& seed) { return seed ? Json(*seed) : Json(); }

}  // namespace

void print_tile_map(const formats::SceneTiles& made) {
  const tiles::TileMap& map = made.map;
  const std::size_t rooms = map.rooms.places().size();
  fmt::print("# {} room{}, from {} to {}", rooms, rooms == 1 ? "" : "s", formats::to_text(made.box.low),
             formats::to_text(made.box.high));
  if (made.map_seed) fmt::print("; map_seed = {}", *made.map_seed);
  if (made.tile_seed) fmt::print("; tile_seed = {}", *made.tile_seed);
  fmt::print("\n# {}; ^ stairs up, v stairs down. The ground storey comes first.\n{}",
             formats::legend(map.set.landscapes), formats::map_as_toml(map.rooms, map.set.landscapes));
}

void print_tiles_as_json(const formats::SceneTiles& made) {
  Json rooms = Json::array();
  for (const tiles::RoomPos pos : made.map.rooms.places()) rooms.push_back(room_as_json(made.map, pos));
  const sim::CellPos room_size = made.map.set.room.size();
  print_json({{"version", 1},
              {"map_seed", seed_as_json(made.map_seed)},
              {"tile_seed", seed_as_json(made.tile_seed)},
              {"box", as_json(made.box)},
              {"room_size", {room_size.x, room_size.y, room_size.z}},
              {"map", formats::map_text(made.map.rooms, made.map.set.landscapes)},
              {"rooms", std::move(rooms)}});
}

}  // namespace cairn::commands
