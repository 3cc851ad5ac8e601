#pragma once

#include <span>
#include <vector>

#include "sim/parallel/workers.hpp"
#include "sim/structure/graph/stack.hpp"

namespace cairn::sim {

/// Groups those of the stacks that float into pieces that touch. The stacks must be in order of position and hold all
/// that float. That order is kept within each piece, and between their first stacks.
std::vector<std::vector<const Stack*>> floating_pieces(std::span<Stack* const> stacks, Workers& workers);

}  // namespace cairn::sim
