#pragma once

#include <span>
#include <vector>

#include "sim/parallel/workers.hpp"
#include "sim/structure/paging/window.hpp"
#include "sim/structure/toppling/footing.hpp"

namespace cairn::sim {

// Cut the world at a height. What is joined to an anchor through lower blocks alone is ground. The rest falls into
// pieces, each of which stands on the ground with some footing at that height. Lowering the cut only ever joins pieces.

struct LeanSearch {
  std::vector<Lean> leans{};
  std::vector<ColumnPos> unsure{};  ///< If there are any, the search must be made again once the window trusts them.
};

/// Every lean of a piece that holds one of the seeds, in order and without repeats. Cuts above `highest_cut` are tried
/// only where a seed hangs.
LeanSearch find_leans(std::span<Stack* const> seeds, int highest_cut, Workers& workers, const Window* window);

struct PiecePart {
  const Stack* stack;
  int from;      ///< The part of the stack below this height is ground.
  bool is_foot;  ///< It stands on the ground at the cut.
};

std::vector<PiecePart> piece_above(const Stack& foot, int height);

}  // namespace cairn::sim
