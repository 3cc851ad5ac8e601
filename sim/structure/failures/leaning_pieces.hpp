#pragma once

#include <vector>

#include "sim/structure/graph/stack_graph.hpp"
#include "sim/structure/toppling/toppling.hpp"

namespace cairn::sim {

struct LeaningPiece {
  Lean lean;
  std::vector<PiecePart> parts;
};

/// A tower leans at many cuts at once. This picks the worst cut of each, so that no two pieces share a stack.
std::vector<LeaningPiece> leaning_pieces(const StackGraph& graph, std::vector<Lean> leans);

}  // namespace cairn::sim
