#pragma once

#include <functional>

#include "sim/bodies/system/roster.hpp"

namespace cairn::sim::rigid {

/// Joins to bodies the blocks that have just been put against their stand-ins, and against nothing else that holds.
/// `is_placed` says which cells of the box those are.
void build_on_bodies(const Tick& tick, const Box& box, const std::function<bool(CellPos)>& is_placed);

}  // namespace cairn::sim::rigid
