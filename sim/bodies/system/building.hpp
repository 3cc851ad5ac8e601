#pragma once

#include <functional>

#include "sim/bodies/system/roster.hpp"

namespace cairn::sim::rigid {

/// Joins to a body the blocks that an edit has just put against its stand-ins, and against nothing else that holds.
/// `is_placed` says which cells the edit wrote.
void build_on(const Tick& tick, ObjectId id, const std::function<bool(CellPos)>& is_placed);

}  // namespace cairn::sim::rigid
