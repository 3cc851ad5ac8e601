#pragma once

#include "sim/bodies/contact/collision.hpp"
#include "sim/bodies/contact/mover.hpp"
#include "sim/structure/power/power_fields.hpp"

namespace cairn::sim::rigid {

/// Where blows do no harm.
struct Protection {
  bool is_total = false;
  const PowerFields& power;
  std::vector<Box> regions;

  [[nodiscard]] bool covers(CellPos pos) const {
    return is_total || power.protects(pos) ||
           std::ranges::any_of(regions, [&](const Box& region) { return region.contains(pos); });
  }
};

/// Breaks the blocks that cannot take these blows, and slows the two by what that cost. It writes to the movers alone,
/// and returns whether anything broke.
bool smash(Mover& first, Mover& second, std::span<const Blow> blows, const World& world, const Protection& protection);

/// What is left of a body once its contacts have been dealt with: none, one or many. It is not called for one that is
/// `is_unharmed`. What is pulverised is added to its debris.
std::vector<Body> break_up(Mover& mover, const Tick& tick, const Protection& protection, Workers* workers);
bool is_unharmed(const Mover& mover);

}  // namespace cairn::sim::rigid
