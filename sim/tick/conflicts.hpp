#pragma once

#include <array>
#include <span>
#include <vector>

#include "sim/tick/tick.hpp"

namespace cairn::sim {

/// Two writes that must both happen, or neither.
using WritePair = std::array<CellWrite, 2>;

/// The writes of as many pairs as can have their cells to themselves, less any beyond the world's edge. Pairs that want
/// the same cell are served by lot: an order of position would favour a direction.
std::vector<CellWrite> resolve_conflicts(const Tick& tick, std::span<const WritePair> pairs);

}  // namespace cairn::sim
