#include "sim/worldgen/tiles/walking.hpp"

#include <set>

namespace cairn::tiles {
namespace {

using sim::CellPos;
using sim::up;

/// A position is that of the feet. All beyond the blocks is closed, since another room may be there.
class Walker {
 public:
  Walker(const Blocks& blocks, const sim::Materials& materials)
      : blocks_(blocks), materials_(materials), reached_(blocks.bounds().volume()) {}

  [[nodiscard]] bool can_stand(CellPos pos) const {
    return pos.y > 0 && is_clear(pos) && is_clear(pos + up) && !materials_.is_fluid(blocks_[pos - up].material);
  }

  /// Goes wherever it can from anywhere in the box.
  void explore(const sim::Box& starts) {
    std::vector<CellPos> waiting;
    const auto visit = [&](CellPos pos) {
      if (!can_stand(pos) || reached_[blocks_.index_of(pos)]) return;
      reached_[blocks_.index_of(pos)] = true;
      waiting.push_back(pos);
    };
    starts.for_each_cell(visit);
    while (!waiting.empty()) {
      const CellPos pos = waiting.back();
      waiting.pop_back();
      for (const CellPos step : sim::sides) {
        visit(pos + step);
        if (is_clear(pos + up + up)) visit(pos + step + up);
        if (is_clear(pos + step + up)) visit(pos + step - up);
      }
    }
  }

  [[nodiscard]] bool reached(const sim::Box& goal) const {
    bool any = false;
    goal.for_each_cell([&](CellPos pos) { any = any || reached_[blocks_.index_of(pos)]; });
    return any;
  }

 private:
  [[nodiscard]] bool is_clear(CellPos pos) const {
    return blocks_.bounds().contains(pos) && materials_.is_gas(blocks_[pos].material);
  }

  const Blocks& blocks_;
  const sim::Materials& materials_;
  std::vector<bool> reached_;
};

sim::Box layer_of(const RoomShape& room, int y) { return {{0, y, 0}, {room.width - 1, y, room.width - 1}}; }

/// The middle cell of a side, or the middle two.
sim::Box doorway(const RoomShape& room, int side) {
  const sim::Box northern{{(room.width - 1) / 2, room.floor, 0}, {room.width / 2, room.floor, 0}};
  return turned_box(northern, turned_side(side, side_count - north), room.width);
}

/// Where a walk through a room begins or ends.
sim::Box entrance(const RoomShape& room, Path path) {
  return path.open == 0 ? layer_of(room, room.floor) : doorway(room, std::countr_zero(path.open));
}

void copy_into(Blocks& to, const Blocks& from, int turn, CellPos shift) {
  const int width = from.bounds().size().x;
  from.bounds().for_each_cell([&](CellPos pos) { to[turned_cell(pos, turn, width) + shift] = from[pos]; });
}

void require_doorways(const Walker& walker, Path path, const RoomShape& room) {
  for (int side = 0; side < side_count; ++side) {
    const sim::Box door = doorway(room, side);
    const std::string name = "its " + std::string(side_names[side]) + " side";
    const std::string place = " in the middle of it, with feet at height " + std::to_string(room.floor);
    if (path.leads(side) && !(walker.can_stand(door.low) && walker.can_stand(door.high))) {
      throw TileError(std::string(name).append(" is declared open, but a walker cannot stand").append(place));
    }
    if (!path.leads(side) && (walker.can_stand(door.low) || walker.can_stand(door.high))) {
      throw TileError(std::string(name).append(" is not declared open, but a walker can stand").append(place));
    }
  }
}

}  // namespace

void require_walkable(const Blocks& blocks, Path path, const RoomShape& room, const sim::Materials& materials) {
  // Stairs up lead into the open, where a walker needs room to stand.
  Blocks space(room.size() + CellPos{0, path.stairs == Stairs::up ? 2 : 0, 0});
  copy_into(space, blocks, 0, {});
  Walker walker(space, materials);
  require_doorways(walker, path, room);
  walker.explore(entrance(room, path));
  for (int side = 0; side < side_count; ++side) {
    if (!path.leads(side) || walker.reached(doorway(room, side))) continue;
    throw TileError("a walker cannot get from its " + std::string(side_names[std::countr_zero(path.open)]) +
                    " side to its " + std::string(side_names[side]) + " side");
  }
  if (path.stairs == Stairs::up && !walker.reached(layer_of(room, room.height))) {
    throw TileError("it is declared to have stairs up, but a walker cannot climb onto its top layer");
  }
  bool has_hole = false;
  layer_of(room, 0).for_each_cell([&](CellPos pos) { has_hole = has_hole || materials.is_gas(blocks[pos].material); });
  if (path.stairs == Stairs::down && !has_hole) {
    throw TileError("it is declared to have stairs down, but its lowest layer has no hole");
  }
}

void require_stairs_meet(const TileMap& map, const sim::Materials& materials) {
  const RoomShape& room = map.set.room;
  const CellPos storey{0, room.height, 0};
  std::set<std::pair<Choice, Choice>> tried;
  for (const RoomPos foot : map.rooms.places()) {
    if (map.rooms[foot].path.stairs != Stairs::up) continue;
    const Choice lower = map.table[foot], upper = map.table[foot + up];
    if (!tried.emplace(lower, upper).second) continue;
    Blocks both(room.size() + storey);
    copy_into(both, map.set.tiles()[lower.tile].draw(true), lower.turn, {});
    copy_into(both, map.set.tiles()[upper.tile].draw(false), upper.turn, storey);
    Walker walker(both, materials);
    walker.explore(entrance(room, map.rooms[foot].path));
    const sim::Box goal = entrance(room, map.rooms[foot + up].path);
    if (walker.reached({goal.low + storey, goal.high + storey})) continue;
    const auto named = [&](Choice choice) {
      return "'" + map.set.tiles()[choice.tile].name + "' at turn " + std::to_string(choice.turn);
    };
    throw TileError("a walker cannot climb from " + named(lower) + " in room " + room_text(foot) + " into " +
                    named(upper) + " above it; tell such stairs apart by 'climbs' or by their edge type");
  }
}

}  // namespace cairn::tiles
