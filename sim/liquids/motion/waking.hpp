#pragma once

#include "sim/liquids/graph/sheet.hpp"
#include "sim/liquids/motion/conduit.hpp"
#include "sim/liquids/motion/pushes.hpp"

namespace cairn::sim::hydro {

/// Wakes what is pushed, and returns the conduits that are awake, in order. The mark of each member is then the number
/// of its conduit.
std::vector<Conduit> wake_pushed(const Tick& tick, Sheet& sheet, std::span<Pushes> pushes);

}  // namespace cairn::sim::hydro
