#include "sim/worldgen/tiles/macro_step.hpp"

#include <climits>
#include <functional>

#include "sim/worldgen/tiles/dice.hpp"

namespace cairn::tiles {
namespace {

/// Each square of `patch` rooms holds one seed of a landscape, and a room takes after the nearest.
LandscapeId landscape_at(RoomPos pos, const LandPlan& plan, std::uint64_t seed) {
  const sim::CellPos own{pos.x / plan.patch, pos.y, pos.z / plan.patch};
  int nearest = INT_MAX;
  LandscapeId landscape = 0;
  sim::Box{own - sim::CellPos{1, 0, 1}, own + sim::CellPos{1, 0, 1}}.for_each_cell([&](sim::CellPos square) {
    sim::Roll dice(roll(seed, Purpose::patch, square));
    const int dx = square.x * plan.patch + static_cast<int>(dice.below(plan.patch)) - pos.x;
    const int dz = square.z * plan.patch + static_cast<int>(dice.below(plan.patch)) - pos.z;
    if (dx * dx + dz * dz >= nearest) return;
    nearest = dx * dx + dz * dz;
    landscape = plan.landscapes[dice.below(plan.landscapes.size())];
  });
  return landscape;
}

/// Which rooms can reach each other so far.
class Networks {
 public:
  explicit Networks(const RoomMap& map) : leaders_(map.size()) {}

  RoomPos leader(RoomPos pos) {
    for (; leaders_.has(pos); pos = leaders_[pos]) {
      if (leaders_.has(leaders_[pos])) leaders_[pos] = leaders_[leaders_[pos]];
    }
    return pos;
  }
  /// Returns false if they were joined already.
  bool join(RoomPos a, RoomPos b) {
    if (leader(a) == leader(b)) return false;
    leaders_.set(leader(a), leader(b));
    return true;
  }

 private:
  Grid<RoomPos> leaders_;
};

/// Kruskal's algorithm over the walls in a random order, which makes a maze of each storey.
void open_doors(RoomMap& map, Networks& networks, sim::Odds loops, std::uint64_t seed) {
  struct Wall {
    std::uint64_t rank;
    RoomPos pos;
    int side;
  };
  std::vector<Wall> walls;
  for (const RoomPos pos : map.places()) {
    for (const int side : {east, south}) {
      if (neighbour(map, pos, side)) walls.push_back({roll(seed, Purpose::door, pos, side), pos, side});
    }
  }
  std::ranges::stable_sort(walls, {}, &Wall::rank);
  for (const Wall& wall : walls) {
    const bool needed = networks.join(wall.pos, wall.pos + sim::sides[wall.side]);
    if (needed || sim::Roll(roll(seed, Purpose::loop, wall.pos, wall.side)).passes(loops)) {
      open_side(map, wall.pos, wall.side);
    }
  }
}

/// A room holds one end of one flight. Upper storeys have the least choice, so they choose first, and the flights that
/// are needed come before those that are only wanted.
void raise_stairs(RoomMap& map, Networks& networks, int wanted, std::uint64_t seed) {
  std::vector<RoomPos> heads = map.places();
  std::erase_if(heads, [](RoomPos pos) { return pos.y == 0; });
  std::ranges::stable_sort(heads, std::greater{},
                           [&](RoomPos pos) { return std::pair(pos.y, roll(seed, Purpose::stairs, pos)); });
  std::vector<int> flights(map.size().y);
  for (const bool needed_only : {true, false}) {
    for (const RoomPos head : heads) {
      const RoomPos foot = head - sim::up;
      if (map[head].path.leads(stair_face) || map[foot].path.leads(stair_face)) continue;
      if (needed_only ? !networks.join(head, foot) : flights[head.y] >= wanted) continue;
      add_stairs(map, foot);
      ++flights[head.y];
    }
  }
}

/// No path runs through a dead end, so closing one parts no others.
void wall_up_dead_ends(RoomMap& map, sim::Odds boxes, std::uint64_t seed) {
  std::vector<RoomPos> ends = map.places();
  std::erase_if(ends, [&](RoomPos pos) { return map[pos].path.shape() != "end" || map[pos].path.leads(stair_face); });
  for (const RoomPos pos : ends) {
    if (!sim::Roll(roll(seed, Purpose::box, pos)).passes(boxes)) continue;
    const int side = std::countr_zero(map[pos].path.open);
    Path& beyond = map[pos + sim::sides[side]].path;
    if (beyond.shape() == "end") continue;
    beyond.open &= ~(1 << facing(side));
    map[pos].path.open = 0;
  }
}

}  // namespace

RoomMap paint_landscapes(const LandPlan& plan, std::uint64_t seed) {
  RoomMap map(plan.size);
  for (int storey = 0; storey < plan.size.y; ++storey) {
    // Two rooms are kept, for the stairs down and the stairs up.
    const auto last = [&](int length) { return std::max(length - storey * plan.setback, std::min(length, 2)) - 1; };
    sim::Box{{0, storey, 0}, {last(plan.size.x), storey, last(plan.size.z)}}.for_each_cell(
        [&](RoomPos pos) { map.set(pos, {landscape_at(pos, plan, seed)}); });
  }
  return map;
}

void draw_paths(RoomMap& map, const PathPlan& plan, std::uint64_t seed) {
  Networks networks(map);
  open_doors(map, networks, plan.loops, seed);
  raise_stairs(map, networks, plan.stairs, seed);
  const std::vector<RoomPos> rooms = map.places();
  for (const RoomPos pos : rooms) {
    if (networks.leader(pos) == networks.leader(rooms.front())) continue;
    throw TileError("no path can be drawn from room " + room_text(rooms.front()) + " to room " + room_text(pos) +
                    "; rooms must touch, and none can hold stairs both up and down");
  }
  wall_up_dead_ends(map, plan.boxes, seed);
}

}  // namespace cairn::tiles
