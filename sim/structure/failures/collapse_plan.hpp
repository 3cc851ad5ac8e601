#pragma once

#include <span>
#include <vector>

#include "core/coordinates.hpp"

namespace cairn::sim {

/// Cells that lie above one another, from `bottom` up.
struct Run {
  CellPos bottom;
  int length = 0;

  [[nodiscard]] int top() const { return bottom.y + length - 1; }
  static void fields(auto& self, auto& archive) { archive(self.bottom, self.length); }
};

/// There must be one.
inline Box box_around(const std::vector<Run>& runs) {
  Box box{runs.front().bottom, runs.front().bottom};
  for (const Run& run : runs) box = box.joined({run.bottom, {run.bottom.x, run.top(), run.bottom.z}});
  return box;
}

struct Toppling {
  std::vector<CellPos> blocks;
  CellPos pivot, toward;
};

/// Blocks, in upright order, that move one cell: to one of `sides`, or down through foliage.
struct Sliding {
  std::vector<CellPos> blocks;
  CellPos toward;
};

/// What gives way next, in cells alone. It is all that those who act on the analysis are told of it.
struct CollapsePlan {
  std::vector<CellPos> breaking;  ///< A block may be named twice.
  std::vector<Toppling> toppling;
  std::vector<Sliding> sliding;
  std::vector<std::vector<Run>> loose;  ///< Each entry is a piece. The lowest come first, to make way for the others.
  std::vector<std::vector<CellPos>> slipping;  ///< Pieces that drop out of foliage, each in upright order.

  /// Leaves out all that is in these boxes or beside them. Returns whether there was any.
  bool spare(std::span<const Box> boxes);
  [[nodiscard]] bool empty() const {
    return breaking.empty() && toppling.empty() && sliding.empty() && loose.empty() && slipping.empty();
  }
};

struct Failures;
/// Some failures must wait their turn, since they may be relieved by those that go first.
CollapsePlan plan_collapse(Failures failures);

}  // namespace cairn::sim
