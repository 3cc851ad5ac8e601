#pragma once

#include "sim/structure/failures/collapse_plan.hpp"
#include "sim/tick/tick.hpp"

namespace cairn::sim {

/// Moves a piece one cell, if it has a way ahead. What was ahead of it goes into the cells that it left.
void slide(const Tick& tick, Sliding piece);

}  // namespace cairn::sim
