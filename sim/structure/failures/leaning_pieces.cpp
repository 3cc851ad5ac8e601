#include "sim/structure/failures/leaning_pieces.hpp"

#include <tuple>

#include "sim/structure/graph/stack_table.hpp"

namespace cairn::sim {

std::vector<LeaningPiece> leaning_pieces(const StackGraph& graph, std::vector<Lean> leans) {
  // Of equals the highest, which for a piece on a pillar of sand is where it meets the sand.
  std::ranges::stable_sort(leans, std::greater<>{}, [](const Lean& l) { return std::tuple(l.utilisation, l.foot.y); });
  std::vector<LeaningPiece> pieces;
  StackTable<bool> taken;
  for (const Lean& lean : leans) {
    const Stack& foot = *graph.stack_at(lean.foot);
    if (taken[&foot]) continue;
    std::vector<PiecePart> parts = piece_above(foot, lean.foot.y - foot.field->floor());
    bool is_free = true;
    for (const PiecePart& part : parts) is_free &= !std::exchange(taken[part.stack], true);
    if (is_free) pieces.push_back({lean, std::move(parts)});
  }
  return pieces;
}

}  // namespace cairn::sim
