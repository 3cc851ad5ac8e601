#include "sim/scene/avatar_rules.hpp"

namespace cairn::sim {

bool AvatarRules::fit(const Box& bounds) const {
  const auto within = [](double value, double most) { return value >= 0 && value <= most; };
  return within(speed, fastest) && within(jump, fastest) && within(step, highest_step) && within(weight, heaviest) &&
         within(reach, longest_reach) && (!spawn || (!spawn->empty() && bounds.contains(*spawn)));
}

Gait AvatarRules::gait(double gravity) const {
  constexpr double ticks = 20;
  const auto points = [](double cells) { return static_cast<int>(std::lround(cells * Point::cell)); };
  return {points(speed / ticks), points(jump / ticks), std::max(1, points(gravity / ticks / ticks)), points(step)};
}

}  // namespace cairn::sim
