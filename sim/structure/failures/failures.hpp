#pragma once

#include <vector>

#include "sim/structure/failures/leaning_pieces.hpp"
#include "sim/structure/incremental/analysis.hpp"
#include "sim/structure/solver/verdict.hpp"

namespace cairn::sim {

/// All that physics would bring down in a structure as it stands. It is good until the graph next changes.
struct Failures {
  std::vector<std::vector<const Stack*>> floating;  ///< Each entry is a piece.
  std::vector<LeaningPiece> leaning;
  /// What solves have found, less the blocks that a field protects, and less cracks in the footings of those pieces.
  std::vector<Failure> judged;
};

/// `troubled` are the stacks that float, in order of position. The leans are those that the screen condemns.
Failures failures_among(std::span<Stack* const> troubled, std::span<const Lean> leans,
                        std::span<const Failure> verdicts, const Analysis& analysis, Workers& workers);

}  // namespace cairn::sim
