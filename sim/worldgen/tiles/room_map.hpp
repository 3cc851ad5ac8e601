#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/coordinates.hpp"
#include "sim/worldgen/tiles/path.hpp"

/// Maps made of rooms, as docs/tile-maps.md describes.
namespace cairn::tiles {

/// What is wrong with a map or a tile, in words for a designer. The caller adds where it was written.
class TileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The column, storey and row of a room.
using RoomPos = sim::CellPos;
using LandscapeId = std::uint8_t;

/// As "[2, 0, 1]".
std::string room_text(RoomPos pos);

struct Room {
  LandscapeId landscape = 0;
  Path path{};
};

/// A value or none for each place of a map.
template <class Value>
class Grid {
 public:
  explicit Grid(sim::CellPos size) : bounds_{{}, size - sim::CellPos{1, 1, 1}}, values_(bounds_.volume()) {}

  [[nodiscard]] sim::CellPos size() const { return bounds_.size(); }
  [[nodiscard]] bool has(RoomPos pos) const { return bounds_.contains(pos) && values_[index_of(pos)].has_value(); }
  const Value& operator[](RoomPos pos) const { return values_[index_of(pos)].value(); }
  Value& operator[](RoomPos pos) { return values_[index_of(pos)].value(); }
  void set(RoomPos pos, const Value& value) { values_[index_of(pos)] = value; }

  /// Those with a value, in reading order: storeys from the ground, rows from the north, rooms from the west.
  [[nodiscard]] std::vector<RoomPos> places() const {
    std::vector<RoomPos> found;
    bounds_.for_each_cell([&](RoomPos pos) {
      if (has(pos)) found.push_back(pos);
    });
    return found;
  }

 private:
  [[nodiscard]] std::size_t index_of(RoomPos pos) const { return (pos.y * size().z + pos.z) * size().x + pos.x; }

  sim::Box bounds_;
  std::vector<std::optional<Value>> values_;
};

/// What the macro step makes.
using RoomMap = Grid<Room>;

/// The room beyond a side, open or not, or at the other end of the stairs.
std::optional<RoomPos> neighbour(const RoomMap& map, RoomPos pos, int face);

/// Both rooms must exist.
void open_side(RoomMap& map, RoomPos pos, int side);
void add_stairs(RoomMap& map, RoomPos lower);

/// Throws TileError if there is no room, or one has none beneath it.
void require_stacked(const RoomMap& map);
/// Throws TileError unless all paths are one network. A box without stairs is on none.
void require_connected(const RoomMap& map);

}  // namespace cairn::tiles
