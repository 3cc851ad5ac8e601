#include "sim/worldgen/tiles/room_map.hpp"

namespace cairn::tiles {

std::string room_text(RoomPos pos) {
  return "[" + std::to_string(pos.x) + ", " + std::to_string(pos.y) + ", " + std::to_string(pos.z) + "]";
}

std::optional<RoomPos> neighbour(const RoomMap& map, RoomPos pos, int face) {
  if (face != stair_face) return map.has(pos + sim::sides[face]) ? std::optional(pos + sim::sides[face]) : std::nullopt;
  if (map[pos].path.stairs == Stairs::none) return std::nullopt;
  return map[pos].path.stairs == Stairs::up ? pos + sim::up : pos - sim::up;
}

void open_side(RoomMap& map, RoomPos pos, int side) {
  map[pos].path.open |= 1 << side;
  map[pos + sim::sides[side]].path.open |= 1 << facing(side);
}

void add_stairs(RoomMap& map, RoomPos lower) {
  map[lower].path.stairs = Stairs::up;
  map[lower + sim::up].path.stairs = Stairs::down;
}

void require_stacked(const RoomMap& map) {
  const std::vector<RoomPos> rooms = map.places();
  if (rooms.empty()) throw TileError("the map has no room");
  for (const RoomPos pos : rooms) {
    if (pos.y > 0 && !map.has(pos - sim::up)) throw TileError("room " + room_text(pos) + " has no room beneath it");
  }
}

void require_connected(const RoomMap& map) {
  std::vector<RoomPos> on_paths = map.places();
  std::erase_if(on_paths, [&](RoomPos pos) { return map[pos].path == Path{}; });
  if (on_paths.empty()) return;

  Grid<bool> reached(map.size());
  std::vector<RoomPos> waiting{on_paths.front()};
  while (!waiting.empty()) {
    const RoomPos pos = waiting.back();
    waiting.pop_back();
    if (reached.has(pos)) continue;
    reached.set(pos, true);
    for (int face = 0; face < face_count; ++face) {
      if (map[pos].path.leads(face)) waiting.push_back(neighbour(map, pos, face).value());
    }
  }
  for (const RoomPos pos : on_paths) {
    if (reached.has(pos)) continue;
    throw TileError("no path leads from room " + room_text(on_paths.front()) + " to room " + room_text(pos));
  }
}

}  // namespace cairn::tiles
