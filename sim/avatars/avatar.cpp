#include "sim/avatars/avatar.hpp"

namespace cairn::sim {
namespace {

bool is_at_most(Point point, std::int64_t most) {
  return std::min({point.x, point.y, point.z}) >= -most && std::max({point.x, point.y, point.z}) <= most;
}

EditFault fault_of_place(const std::optional<Vector3>& place, const Box& bounds) {
  const bool is_inside =
      !place || (place->length() <= 4.0 * farthest_origin && bounds.contains(Point::of(*place).holder()));
  return is_inside ? EditFault::none : EditFault::outside_world;
}

}  // namespace

bool fits(const Walker& walker, const Box& bounds) {
  // Under the least gravity, the top speed takes it 18,500 cells up.
  constexpr int sky = 1 << 20;
  return is_at_most(walker.position, Point::cell * 4 * farthest_origin) &&
         Box{bounds.low, bounds.high + CellPos{0, sky, 0}}.grown(1).contains(walker.position.holder()) &&
         is_at_most(walker.velocity, 4 * Walker::top_speed) && walker.stance <= Stance::swimming;
}

bool Avatar::fits(const World& world) const {
  return sim::fits(walker, world.bounds()) && sim::fits(Walker{has_home ? home : walker.position}, world.bounds()) &&
         is_at_most(carry, Walker::top_speed) && is_at_most(current, Walker::top_speed) && intent.is_in_range() &&
         std::max(label.size(), team.size()) <= AvatarReport::longest_name &&
         support.anchor.length() <= 4 * BodyShape::widest &&
         (!support.is_block || world.bounds().contains(support.block)) &&
         std::min({ticks_under, harm_wait, blow_wait, plunge}) >= 0;
}

std::uint64_t Avatar::hash(std::uint64_t so_far) const {
  StateWriter writer;
  writer(*this);
  for (const std::int64_t number : writer.take()) so_far = combine(so_far, number);
  return so_far;
}

EditFault fault_of(const SpawnAvatar& edit, const Box& bounds, const Materials&) {
  if (std::max(edit.name.size(), edit.team.size()) > AvatarReport::longest_name) return EditFault::out_of_range;
  return fault_of_place(edit.at, bounds);
}

EditFault fault_of(const SteerAvatar& edit, const Box&, const Materials&) {
  return edit.intent.is_in_range() ? EditFault::none : EditFault::out_of_range;
}

EditFault fault_of(const MoveAvatar& edit, const Box& bounds, const Materials&) {
  return edit.velocity.length() <= BodyReport::top_speed ? fault_of_place(edit.to, bounds) : EditFault::out_of_range;
}

}  // namespace cairn::sim
