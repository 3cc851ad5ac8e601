#pragma once

#include <vector>

#include "sim/problem.hpp"
#include "sim/structure/failures/leaning_pieces.hpp"
#include "sim/structure/incremental/analysis.hpp"

namespace cairn::sim {

/// The worst overload of one stack that no field protects.
struct Overload {
  const Stack* stack = nullptr;
  FailureKind kind = FailureKind::joint;
  Fixed utilisation = 0;
  std::vector<CellPos> blocks;  ///< What would break.
};

/// All that physics would bring down in a structure as it stands. It is good until the graph next changes.
struct Failures {
  std::vector<std::vector<const Stack*>> floating;  ///< Each entry is a piece.
  std::vector<Overload> overloads;
  std::vector<LeaningPiece> leaning;
};

/// `troubled` are the stacks that float or are overloaded, in order of position.
Failures failures_among(std::span<Stack* const> troubled, std::vector<Lean> leans, const Analysis& analysis,
                        Workers& workers);

/// Keeps only the worst overload along each load path: once that has broken, the others may be relieved.
void keep_worst_on_each_path(std::vector<Overload>& overloads);

}  // namespace cairn::sim
