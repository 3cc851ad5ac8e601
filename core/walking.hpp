// How an avatar moves in one tick. The server and the kits' prediction run this same step, so it is all in integers.
// client/web has it in TypeScript, and tests/vectors/walking.json holds the two together.
#pragma once

#include <span>

#include "core/bodies.hpp"

namespace cairn::sim {

/// A place, a length or a speed of an avatar, in 4,096ths of a cell and in ticks.
struct Point {
  static constexpr int bits = 12;
  static constexpr std::int64_t cell = 1 << bits;

  std::int64_t x = 0, y = 0, z = 0;

  static void fields(auto& self, auto& archive) { archive(self.x, self.y, self.z); }
  /// From cells.
  static Point of(Vector3 v) { return {std::llround(v.x * cell), std::llround(v.y * cell), std::llround(v.z * cell)}; }
  static constexpr Point corner(CellPos pos) { return {pos.x * cell, pos.y * cell, pos.z * cell}; }

  bool operator==(const Point&) const = default;
  constexpr Point operator+(Point step) const { return {x + step.x, y + step.y, z + step.z}; }
  constexpr Point operator-(Point step) const { return {x - step.x, y - step.y, z - step.z}; }
  [[nodiscard]] Vector3 in_cells() const {
    return {static_cast<double>(x) / cell, static_cast<double>(y) / cell, static_cast<double>(z) / cell};
  }
  [[nodiscard]] constexpr CellPos holder() const {
    return {static_cast<int>(x >> bits), static_cast<int>(y >> bits), static_cast<int>(z >> bits)};
  }
};

/// An upright box of points. `high` is just beyond it.
struct Cuboid {
  Point low, high;

  [[nodiscard]] constexpr bool overlaps(const Cuboid& other) const {
    return low.x < other.high.x && other.low.x < high.x && low.y < other.high.y && other.low.y < high.y &&
           low.z < other.high.z && other.low.z < high.z;
  }
  [[nodiscard]] constexpr Cuboid moved(Point by) const { return {low + by, high + by}; }
  [[nodiscard]] constexpr Cuboid grown(std::int64_t by) const {
    return {low - Point{by, by, by}, high + Point{by, by, by}};
  }
  [[nodiscard]] constexpr Box cells() const { return {low.holder(), (high - Point{1, 1, 1}).holder()}; }
};

/// What a player wants of an avatar. See `Input` in cairn.proto.
struct Intent {
  static constexpr int full = 127, steepest = 64;

  int x = 0, z = 0;
  bool jump = false, dive = false;
  int yaw = 0, pitch = 0;

  static void fields(auto& self, auto& archive) { archive(self.x, self.z, self.jump, self.dive, self.yaw, self.pitch); }
  bool operator==(const Intent&) const = default;
  [[nodiscard]] bool is_in_range() const {
    return std::min(x, z) >= -full && std::max(x, z) <= full && yaw >= 0 && yaw <= UINT8_MAX && pitch >= -steepest &&
           pitch <= steepest;
  }
};

/// See `Gait` in cairn.proto.
struct Gait {
  int speed = 0, jump = 0, gravity = 0, step = 0;
};

enum class Stance : std::uint8_t { standing, airborne, swimming };

struct Walker {
  /// 0.6 cells wide and 1.8 tall, with its eyes at 1.6.
  static constexpr std::int64_t half_width = 1228, height = 7372, eyes = 6554;
  static constexpr std::int64_t top_speed = 3 * Point::cell;

  Point position{};  ///< Of the middle of its soles.
  Point velocity{};
  Stance stance = Stance::airborne;

  static void fields(auto& self, auto& archive) { archive(self.position, self.velocity, self.stance); }
  bool operator==(const Walker&) const = default;
  [[nodiscard]] constexpr Cuboid extent() const {
    return Cuboid{{-half_width, 0, -half_width}, {half_width, height, half_width}}.moved(position);
  }
};

/// The cells, as an avatar meets them. The world's sides and floor are solid at any height, and the cells that stand
/// in for a body are empty.
class Footings {
 public:
  struct Footing {
    bool solid = false;       ///< A solid or a powder.
    std::uint8_t liquid = 0;  ///< Its level.
  };

  virtual ~Footings() = default;
  virtual Footing at(CellPos pos) = 0;
};

/// All else that an avatar meets.
struct Vicinity {
  std::span<const Cuboid> blocks{};   ///< Of bodies.
  std::span<const Cuboid> avatars{};  ///< They bar its way sideways, unless it overlaps them already.
  Point carry{};                      ///< How far what it stands on takes it in this tick.
  Point current{};
};

/// What a step came to, besides the move.
struct Stride {
  std::int64_t landed_at = 0;  ///< The speed at which it came down on something.
  std::int64_t depth = 0;      ///< How much of its height was in liquid.
  bool is_buried = false;      ///< It has no short way out of what it overlaps. Only a server looks for a longer one.
};

Stride walk(Walker& walker, const Intent& intent, const Gait& gait, Footings& ground, const Vicinity& around);

/// Holds all that can matter to its next step.
Cuboid range_of(const Walker& walker, const Gait& gait, Point carry);
/// Adds a body's blocks that reach into a range. Each counts as an upright cube around its centre.
void add_blocks(const BodyReport& body, const Cuboid& range, std::vector<Cuboid>& blocks);

}  // namespace cairn::sim
