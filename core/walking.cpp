#include "core/walking.hpp"

#include <optional>

namespace cairn::sim {
namespace {

using Length = std::int64_t;
using Axis = Length Point::*;

/// Deeper than the first it swims, and it floats at the second, with its eyes clear.
constexpr Length swimming_depth = 4506, floating_depth = 5530, wading_depth = 2048;
/// Within this of its floating depth it lies still, so that the world can sleep.
constexpr Length calm_depth = 128;
/// Depth times speed: a stream of 0.6 square cells a second takes a person's feet away.
constexpr Length sweeping_stream = 503316;
/// How much its speed can change in a tick.
constexpr Length grip_on_ground = 400, grip_in_liquid = 160, grip_in_air = 60;
constexpr Length falling_speed = 11000;

Length root(Length square) { return static_cast<Length>(std::sqrt(static_cast<double>(square))); }

/// Shortens the level part of a vector to at most `most`.
Point at_most(Point v, Length most) {
  const Length square = v.x * v.x + v.z * v.z;
  if (square <= most * most) return v;
  const Length length = root(square - 1) + 1;
  return {v.x * most / length, v.y, v.z * most / length};
}

/// Moves an extent through the cells and what is around them.
class Mover {
 public:
  Mover(Footings& ground, const Vicinity& around) : ground_(ground), around_(around) {}

  /// Returns how far it got. What it overlaps already does not stop it.
  Length slide(Cuboid& extent, Axis axis, Length by) {
    if (by == 0) return 0;
    const bool forward = by > 0;
    Cuboid swept = extent;
    // GCC would add to a copy if this were one expression.
    Point& front = forward ? swept.high : swept.low;
    front.*axis += by;
    const auto stop_at = [&](const Cuboid& other) {
      if (other.overlaps(extent)) return;
      by = forward ? std::min(by, other.low.*axis - extent.high.*axis)
                   : std::max(by, other.high.*axis - extent.low.*axis);
    };
    for_each_solid(swept, stop_at);
    for (const Cuboid& other : axis == &Point::y ? std::span<const Cuboid>() : around_.avatars) {
      if (other.overlaps(swept)) stop_at(other);
    }
    extent.low.*axis += by;
    extent.high.*axis += by;
    return by;
  }

  Point slide_level(Cuboid& extent, Point by) {
    const Length x = slide(extent, &Point::x, by.x);
    return {x, 0, slide(extent, &Point::z, by.z)};
  }

  /// Takes the shortest way out of what it overlaps that leads through nothing else. Returns false if there is none.
  bool push_out(Cuboid& extent) {
    std::optional<Cuboid> hull;
    for_each_solid(extent, [&](const Cuboid& other) {
      if (!hull) hull = other;
      for (const Axis axis : {&Point::x, &Point::y, &Point::z}) {
        hull->low.*axis = std::min(hull->low.*axis, other.low.*axis);
        hull->high.*axis = std::max(hull->high.*axis, other.high.*axis);
      }
    });
    if (!hull) return true;
    const Point on = hull->high - extent.low, back = hull->low - extent.high;
    const std::array<std::pair<Axis, Length>, 5> ways{
        {{&Point::y, on.y}, {&Point::x, on.x}, {&Point::x, back.x}, {&Point::z, on.z}, {&Point::z, back.z}}};
    std::optional<Cuboid> best;
    Length shortest = INT64_MAX;
    const Vicinity only_solids{.blocks = around_.blocks};
    for (const auto& [axis, by] : ways) {
      Cuboid tried = extent;
      if (std::abs(by) >= shortest || Mover(ground_, only_solids).slide(tried, axis, by) != by) continue;
      best = tried;
      shortest = std::abs(by);
    }
    extent = best.value_or(extent);
    return best.has_value();
  }

 private:
  void for_each_solid(const Cuboid& within, const auto& visit) {
    within.cells().for_each_cell([&](CellPos pos) {
      if (ground_.at(pos).solid) visit(Cuboid{Point::corner(pos), Point::corner(pos + CellPos{1, 1, 1})});
    });
    for (const Cuboid& block : around_.blocks) {
      if (block.overlaps(within)) visit(block);
    }
  }

  Footings& ground_;
  const Vicinity& around_;
};

Point soles_of(const Cuboid& extent) { return extent.low + Point{Walker::half_width, 0, Walker::half_width}; }

Length depth_at(Point soles, Footings& ground) {
  Length depth = 0;
  for (CellPos pos = soles.holder(); pos.y * Point::cell < soles.y + Walker::height; ++pos.y) {
    const Length floor = pos.y * Point::cell, surface = floor + ground.at(pos).liquid * Point::cell / full_level;
    depth += std::max<Length>(0, std::min(surface, soles.y + Walker::height) - std::max(floor, soles.y));
  }
  return depth;
}

void steer(Walker& walker, const Intent& intent, const Gait& gait, Length depth, Point current) {
  const bool swims = depth >= swimming_depth;
  const bool swept =
      swims || (current.x * current.x + current.z * current.z) * depth * depth > sweeping_stream * sweeping_stream;
  const bool stands = walker.stance == Stance::standing;
  // In the air it keeps its way unless it is told otherwise.
  if (!swept && !stands && intent.x == 0 && intent.z == 0) return;
  const Length speed = depth >= wading_depth ? gait.speed / 2 : gait.speed;
  Point wanted = at_most({intent.x * speed / Intent::full, 0, intent.z * speed / Intent::full}, speed);
  if (swept) wanted = wanted + current;
  const Point change = at_most(wanted - walker.velocity, swept    ? grip_in_liquid
                                                         : stands ? grip_on_ground
                                                                  : grip_in_air);
  walker.velocity.x += change.x;
  walker.velocity.z += change.z;
}

void rise_or_fall(Walker& walker, const Intent& intent, const Gait& gait, Length depth, const Vicinity& around) {
  Length& speed = walker.velocity.y;
  if (depth >= swimming_depth) {
    const bool is_under = depth == Walker::height;
    const Length stroke = gait.speed / 2, excess = depth - floating_depth;
    const Length floating = std::abs(excess) < calm_depth ? 0 : excess / 6;
    const Length wanted = (intent.dive               ? -stroke
                           : intent.jump && is_under ? stroke
                                                     : floating) +
                          (is_under ? around.current.y : 0);
    const Length grip = std::max(grip_in_liquid, std::abs(wanted - speed) / 2);
    speed += std::clamp(wanted - speed, -grip, grip);
  } else if (intent.jump && walker.stance == Stance::standing) {
    walker.velocity = Point{walker.velocity.x, gait.jump, walker.velocity.z} + around.carry;
  } else {
    speed = std::max(speed - gait.gravity, -falling_speed);
  }
}

}  // namespace

Stride walk(Walker& walker, const Intent& intent, const Gait& gait, Footings& ground, const Vicinity& around) {
  Mover mover(ground, around);
  Cuboid extent = walker.extent();
  // What carries it has moved already, so it follows before it looks for a way out.
  mover.slide(extent, &Point::y, around.carry.y);
  mover.slide_level(extent, around.carry);
  if (!mover.push_out(extent)) {
    walker = {soles_of(extent)};
    return {.is_buried = true};
  }

  Stride stride{.depth = depth_at(soles_of(extent), ground)};
  steer(walker, intent, gait, stride.depth, around.current);
  rise_or_fall(walker, intent, gait, stride.depth, around);
  Point& velocity = walker.velocity;
  velocity = at_most(velocity, Walker::top_speed);
  velocity.y = std::clamp(velocity.y, -Walker::top_speed, Walker::top_speed);

  const bool swims = stride.depth >= swimming_depth;
  const bool stopped = mover.slide(extent, &Point::y, velocity.y) != velocity.y;
  bool stands = stopped && velocity.y < 0;
  if (stands) stride.landed_at = -velocity.y;
  if (stopped) velocity.y = 0;

  Cuboid stepped = extent;
  Point moved = mover.slide_level(extent, velocity);
  // From the surface it hauls itself out onto a bank.
  const Length step = swims && stride.depth < Walker::height ? gait.step + floating_depth : stands ? gait.step : 0;
  if (step > 0 && (moved.x != velocity.x || moved.z != velocity.z)) {
    const Length raised = mover.slide(stepped, &Point::y, step);
    const Point further = mover.slide_level(stepped, velocity);
    const Length lowered = mover.slide(stepped, &Point::y, -raised);
    if (lowered != -raised && std::abs(further.x) + std::abs(further.z) > std::abs(moved.x) + std::abs(moved.z)) {
      extent = stepped;
      moved = further;
      stands = true;
      velocity.y = 0;
    }
  }
  if (moved.x != velocity.x) velocity.x = 0;
  if (moved.z != velocity.z) velocity.z = 0;
  walker.position = soles_of(extent);
  walker.stance = stands ? Stance::standing : swims ? Stance::swimming : Stance::airborne;
  return stride;
}

Cuboid range_of(const Walker& walker, const Gait& gait, Point carry) {
  const Point v = walker.velocity;
  const Length level = std::abs(v.x) + std::abs(v.z) + 2 * (std::abs(carry.x) + std::abs(carry.z) + Point::cell);
  const Length upright = std::abs(v.y) + 2 * std::abs(carry.y) + gait.gravity + Point::cell;
  const Cuboid extent = walker.extent();
  return {extent.low - Point{level, upright, level},
          extent.high + Point{level, upright + std::max<Length>(gait.jump, gait.step + floating_depth), level}};
}

void add_blocks(const BodyReport& body, const Cuboid& range, std::vector<Cuboid>& blocks) {
  constexpr Length half = Point::cell / 2;
  const Cuboid centres = range.grown(half);
  const auto in_shape = [&](int corner) {
    const auto end = [&](int bit) { return (corner & bit) != 0 ? centres.high : centres.low; };
    return Box::around(Point::of(body.to_shape(Point{end(1).x, end(2).y, end(4).z}.in_cells())).holder(), 0);
  };
  Box box = in_shape(0);
  for (int corner = 1; corner < 8; ++corner) box = box.joined(in_shape(corner));
  box = box.clipped({{}, body.shape->size - CellPos{1, 1, 1}});
  if (box.empty()) return;
  const std::vector<BodyBlock>& all = body.shape->blocks;
  box.side({-1, 0, 0}).for_each_cell([&](CellPos first) {
    const int order = BodyBlock::of(first, {}).order(), last = order + box.high.x - box.low.x;
    for (auto block = std::ranges::lower_bound(all, order, {}, &BodyBlock::order);
         block != all.end() && block->order() <= last; ++block) {
      const Point centre = Point::of(body.to_world({block->x + 0.5, block->y + 0.5, block->z + 0.5}));
      if (const Cuboid cube = Cuboid{centre, centre}.grown(half); cube.overlaps(range)) blocks.push_back(cube);
    }
  });
}

}  // namespace cairn::sim
