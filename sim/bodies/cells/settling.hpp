#pragma once

#include "sim/bodies/cells/setting.hpp"
#include "sim/bodies/shape/body.hpp"
#include "sim/tick/tick.hpp"

namespace cairn::sim::rigid {

/// Returns every block of a body to the cells, and gives the box of those that it went to. The body is spent.
Box settle(const Tick& tick, Body& body, Setting& setting);

/// The same, but as debris.
void crumble(World& world, Body& body);

}  // namespace cairn::sim::rigid
