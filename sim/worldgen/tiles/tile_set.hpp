#pragma once

#include <functional>
#include <map>

#include "sim/worldgen/tiles/blocks.hpp"
#include "sim/worldgen/tiles/room_map.hpp"

namespace cairn::tiles {

using EdgeId = std::uint8_t;
/// What a room asks of a face whose neighbour has no tile yet.
inline constexpr EdgeId any_edge = 0;
/// Every set has these: what a closed side, an open side and stairs are unless a tile says otherwise.
inline constexpr EdgeId wall_edge = 1, path_edge = 2, stairs_edge = 3;

/// What a tile offers, or what a room asks for.
struct Key {
  LandscapeId landscape = 0;
  Path path{};
  std::array<EdgeId, face_count> edges{};
  /// Part of the stairs' edge: the side that they rise toward, unless they meet at any turn.
  std::optional<std::uint8_t> climbs{};

  [[nodiscard]] Key turned(int turn) const;
  /// Asks of this face what a neighbour with that key has on the other side of it.
  void meet(int face, const Key& other);
  /// Whether this has the path and the edges that are asked for, in whatever landscape.
  [[nodiscard]] bool suits(const Key& asked) const;
};

struct Tile {
  static constexpr int usual_weight = 100;

  std::string name;
  Key key;
  int weight = usual_weight;  ///< At 0 only a pin places it.
  bool rotates = true;
  /// `covered` says whether it is to carry a room.
  std::function<Blocks(bool covered)> draw{};

  [[nodiscard]] int turns() const { return rotates ? side_count : 1; }
};

/// A tile of a set, and how it lies.
struct Choice {
  std::uint16_t tile = 0;
  std::uint8_t turn = 0;

  auto operator<=>(const Choice&) const = default;
};

struct RoomShape {
  int width = 0, height = 0;
  int floor = 0;  ///< The layers beneath a walker in a doorway.

  bool operator==(const RoomShape&) const = default;
  [[nodiscard]] sim::CellPos size() const { return {width, height, width}; }
};

struct Landscape {
  std::string name;
  char letter = 0;
};

/// All that a map can be made of.
class TileSet {
 public:
  RoomShape room;
  std::vector<Landscape> landscapes;
  EdgeId border = wall_edge;  ///< What a side with no room beyond it must be.

  /// A new name gets a new id.
  EdgeId edge_named(std::string_view name);
  [[nodiscard]] const std::vector<std::string>& edge_names() const { return edge_names_; }

  /// Throws TileError if the name is taken.
  void add(Tile tile);
  [[nodiscard]] const std::vector<Tile>& tiles() const { return tiles_; }
  [[nodiscard]] Key key_of(Choice choice) const { return tiles_[choice.tile].key.turned(choice.turn); }
  /// The tile of this name or, if there is none, the family whose names go on from it with a '/'.
  [[nodiscard]] std::vector<std::uint16_t> named(const std::string& name) const;

  /// The path and the edges, in words.
  [[nodiscard]] std::string describe(const Key& key) const;

 private:
  std::vector<std::string> edge_names_{"any", "wall", "path", "stairs"};
  std::vector<Tile> tiles_;
  std::map<std::string, std::uint16_t> by_name_;
};

}  // namespace cairn::tiles
