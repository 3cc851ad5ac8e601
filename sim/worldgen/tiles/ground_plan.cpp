#include "sim/worldgen/tiles/ground_plan.hpp"

#include <cstdlib>

namespace cairn::tiles {
namespace {

constexpr int last_cell = builtin_room.width - 1, middle = last_cell / 2;
constexpr int surface = builtin_room.floor - 1, top_layer = builtin_room.height - 1;
constexpr Paint planks{Stuff::wood, 0xa87a48}, stream_water{Stuff::water};

class Mason {
 public:
  Mason(const GroundPlan& plan, const Brush& brush, bool covered)
      : plan_(plan), look_(*plan.look), brush_(brush), covered_(covered) {}

  /// Each step draws over those before it.
  void build() const {
    lay_ground();
    for_each_side(&Mason::dig_stream);
    for_each_side(&Mason::lay_path);
    if (plan_.stairs != Stairs::none) lay_court(5, 50);
    if (plan_.design.centrepiece != nullptr) {
      lay_court(3, 13);
      plan_.design.centrepiece(brush_);
    }
    for (int turn = 0; turn < side_count; ++turn) plan_.design.corner(brush_.turned(turn));
    for_each_side(&Mason::raise_wall);
    for (int turn = 0; turn < side_count && covered_; ++turn) raise_pier(brush_.turned(turn));
    if (plan_.stairs == Stairs::up) raise_flight();
    if (plan_.stairs == Stairs::down) cut_stairwell();
  }

 private:
  /// Each is drawn as if it were the north side.
  void for_each_side(void (Mason::*draw)(const Brush&, Opening) const) const {
    for (int turn = 0; turn < side_count; ++turn) {
      (this->*draw)(brush_.turned(turn), plan_.sides[turned_side(north, turn)]);
    }
  }

  /// The surface within `reach` of the middle along both axes, with its corners rounded off.
  template <class Visit>
  static void for_each_near_middle(int reach, int radius_squared, Visit visit) {
    sim::Box{{-reach, 0, -reach}, {reach, 0, reach}}.for_each_cell([&](sim::CellPos offset) {
      if (offset.x * offset.x + offset.z * offset.z > radius_squared) return;
      visit(offset + sim::CellPos{middle, surface, middle});
    });
  }

  void lay_ground() const {
    brush_.fill({0, 0, 0}, {last_cell, surface, last_cell}, look_.masonry);
    sim::Box{{1, surface, 1}, {last_cell - 1, surface, last_cell - 1}}.for_each_cell(
        [&](sim::CellPos pos) { brush_.set(pos, brush_.noise(pos, 9) == 0 ? look_.speckle : look_.ground); });
  }

  /// It is open at the side, so only the neighbour's stream keeps the water in.
  void dig_stream(const Brush& brush, Opening opening) const {
    if (opening != Opening::stream) return;
    brush.fill({middle - 1, surface, 0}, {middle + 1, surface, middle}, stream_water);
    for_each_near_middle(3, 10, [&](sim::CellPos pos) { brush.set(pos, stream_water); });
  }

  void lay_path(const Brush& brush, Opening opening) const {
    if (opening < Opening::path) return;
    const int half = opening == Opening::wide ? 2 : 1;
    sim::Box{{middle - half, surface, 0}, {middle + half, surface, middle + 1}}.for_each_cell([&](sim::CellPos pos) {
      const bool over_water = brush.is(pos, Stuff::water) || brush.is(pos, Stuff::wood);
      if (over_water && std::abs(pos.x - middle) > 1) return;
      brush.set(pos, over_water ? planks : std::abs(pos.x - middle) == 2 ? look_.inlay : look_.paving);
    });
  }

  /// Paths lead around whatever stands in the middle.
  void lay_court(int reach, int radius_squared) const {
    for_each_near_middle(reach, radius_squared, [&](sim::CellPos pos) {
      brush_.set(pos,
                 std::max(std::abs(pos.x - middle), std::abs(pos.z - middle)) == reach ? look_.inlay : look_.paving);
    });
  }

  void raise_wall(const Brush& brush, Opening opening) const {
    for (int x = 0; x < last_cell; ++x) look_.wall(brush, x, covered_);
    if (opening == Opening::wall) return;
    const int half = opening == Opening::wide ? 4 : 1;
    brush.fill({middle - half, builtin_room.floor, 0}, {middle + half, top_layer, 0}, {});
    if (opening == Opening::path) look_.gate(brush);
  }

  void raise_pier(const Brush& brush) const {
    brush.fill({0, surface, 0}, {1, top_layer, 1}, look_.masonry);
    brush.fill({0, top_layer, 0}, {last_cell, top_layer, 0}, look_.trim);
  }

  /// The last step is the slab of the room above.
  void raise_flight() const {
    for (int y = builtin_room.floor, z = middle + 3; y <= top_layer; ++y, --z) {
      brush_.fill({middle - 1, surface, z}, {middle + 1, y - 1, z}, look_.masonry);
      brush_.fill({middle - 1, y, z}, {middle + 1, y, z}, look_.trim);
    }
  }

  void cut_stairwell() const {
    brush_.fill({middle - 2, builtin_room.floor, middle - 3}, {middle + 2, builtin_room.floor, middle + 2}, look_.trim);
    brush_.fill({middle - 1, 0, middle - 3}, {middle + 1, builtin_room.floor, middle + 1}, {});
    brush_.fill({middle - 1, 0, middle - 4}, {middle + 1, 0, middle - 4}, look_.trim);
    brush_.fill({middle - 1, surface, middle - 4}, {middle + 1, surface, middle - 4}, {});
  }

  const GroundPlan& plan_;
  const Look& look_;
  Brush brush_;
  bool covered_;
};

}  // namespace

Blocks draw_tile(const GroundPlan& plan, const StuffIds& ids, bool covered) {
  std::uint64_t seed = 0;
  for (const char letter : plan.design.name) seed = sim::combine(seed, letter);
  for (const Opening side : plan.sides) seed = sim::combine(seed, static_cast<std::uint64_t>(side));
  Blocks blocks(builtin_room.size());
  Mason(plan, Brush(blocks, ids, seed), covered).build();
  return blocks;
}

}  // namespace cairn::tiles
