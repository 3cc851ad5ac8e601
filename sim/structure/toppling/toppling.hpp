#pragma once

#include <span>
#include <vector>

#include "sim/parallel/workers.hpp"
#include "sim/structure/toppling/footing.hpp"

namespace cairn::sim {

// Cut the world at a height. What is joined to an anchor through lower blocks alone is ground. The rest falls into
// pieces, each of which stands on the ground with some footing at that height. Lowering the cut only ever joins pieces.

struct LeanSearch {
  std::vector<Lean> leans{};
  std::vector<ColumnPos> unsure{};  ///< If there are any, the search must be made again once they are trusted.
};

/// Whether a search can rely on a stack and on its list of neighbours. Empty if it can rely on all.
using IsSure = std::function<bool(const Stack&)>;

/// Where to look for toppling. Cuts above `highest_cut` are tried only where a stack hangs.
struct Seeds {
  std::vector<Stack*> stacks{};
  int highest_cut = 0;
};

/// Every lean of a piece that holds one of the seeds, in order and without repeats.
LeanSearch find_leans(const Seeds& seeds, Workers& workers, const IsSure& is_sure);

struct PiecePart {
  const Stack* stack;
  int from;      ///< The part of the stack below this height is ground.
  bool is_foot;  ///< It stands on the ground at the cut.
};

std::vector<PiecePart> piece_above(const Stack& foot, int height);

}  // namespace cairn::sim
