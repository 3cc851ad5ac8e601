#pragma once

#include "sim/bodies/shape/body.hpp"
#include "sim/tick/tick.hpp"

namespace cairn::sim::rigid {

/// Takes the solids of one state out of some boxes, apart from anchors, and returns a body for each connected piece.
/// They move as parts of `whole`. What is wider than a shape may be is cut up.
std::vector<Body> lift(const Tick& tick, std::span<const Box> boxes, const Motion& whole = {},
                       BlockState state = BlockState::fixed);

}  // namespace cairn::sim::rigid
