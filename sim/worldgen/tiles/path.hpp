#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace cairn::tiles {

/// In the order of sim::sides, which is clockwise from above.
enum Side : std::uint8_t { east, south, west, north };
inline constexpr int side_count = 4;
inline constexpr std::array<std::string_view, side_count> side_names{"east", "south", "west", "north"};

/// A room meets others by its four sides, which are faces 0 to 3, and by its stairs.
inline constexpr int stair_face = side_count;
inline constexpr int face_count = side_count + 1;

/// A turn is a quarter of a circle, clockwise from above.
constexpr int turned_side(int side, int turn) { return (side + turn) % side_count; }
/// The face by which the neighbour meets this one.
constexpr int facing(int face) { return face == stair_face ? face : turned_side(face, 2); }

enum class Stairs : std::uint8_t { none, up, down };
inline constexpr std::array<std::string_view, 3> stair_names{"none", "up", "down"};

/// The ways out of a room.
struct Path {
  std::uint8_t open = 0;  ///< A bit for each side.
  Stairs stairs = Stairs::none;

  bool operator==(const Path&) const = default;

  [[nodiscard]] constexpr bool leads(int face) const {
    return face == stair_face ? stairs != Stairs::none : (open >> face & 1) != 0;
  }
  [[nodiscard]] constexpr Path turned(int turn) const {
    return {static_cast<std::uint8_t>((open << turn | open >> (side_count - turn)) & 0xf), stairs};
  }
  [[nodiscard]] constexpr std::string_view shape() const {
    constexpr std::array<std::string_view, side_count + 1> by_count{"box", "end", "L", "T", "plus"};
    return std::popcount(open) == 2 && leads(east) == leads(west) ? "line" : by_count[std::popcount(open)];
  }
};

static_assert(Path{1 << north}.turned(1) == Path{1 << east});

}  // namespace cairn::tiles
