#include "sim/structure/failures/collapse_plan.hpp"

#include "sim/structure/failures/failures.hpp"
#include "sim/structure/graph/stack_table.hpp"

namespace cairn::sim {
namespace {

/// The lowest solid over each foot crumbles. That frees the piece, and means that it cannot settle back as it was.
Toppling plan_toppling(const LeaningPiece& piece, std::vector<CellPos>& breaking) {
  const Lean& lean = piece.lean;
  const bool toward_high = lean.toward.x + lean.toward.z > 0;
  Toppling plan{{}, toward_high ? lean.footing.high : lean.footing.low, lean.toward};
  for (const auto& [stack, from, is_foot] : piece.parts) {
    if (!stack->held()) continue;  // It touches only through powder and falls by itself. No block may be in two pieces.
    int height = std::max<int>(from, stack->solid_from);
    if (is_foot && height <= stack->top) breaking.push_back(cell_of(*stack, height++));
    for (; height <= stack->top; ++height) plan.blocks.push_back(cell_of(*stack, height));
  }
  return plan;
}

/// A piece topples unless something in it breaks more badly first. Nothing else breaks in a piece that topples.
std::vector<Toppling> plan_topplings(Failures& failures, std::vector<CellPos>& breaking) {
  StackTable<Fixed> overload_of;
  for (const Overload& overload : failures.overloads) overload_of[overload.stack] = overload.utilisation;
  StackTable<bool> topples;
  std::vector<Toppling> plans;
  for (const LeaningPiece& piece : failures.leaning) {
    const auto is_worse = [&](const PiecePart& part) { return overload_of[part.stack] > piece.lean.utilisation; };
    if (std::ranges::any_of(piece.parts, is_worse)) continue;
    for (const PiecePart& part : piece.parts) topples[part.stack] = true;
    plans.push_back(plan_toppling(piece, breaking));
  }
  std::erase_if(failures.overloads, [&](const Overload& overload) { return topples[overload.stack]; });
  return plans;
}

}  // namespace

CollapsePlan plan_collapse(Failures failures) {
  CollapsePlan plan;
  plan.toppling = plan_topplings(failures, plan.breaking);
  keep_worst_on_each_path(failures.overloads);
  for (const Overload& overload : failures.overloads) append(plan.breaking, overload.blocks);
  for (const std::vector<const Stack*>& piece : failures.floating) {
    std::vector<Run>& runs = plan.loose.emplace_back();
    runs.reserve(piece.size());
    for (const Stack* stack : piece)
      runs.push_back({cell_of(*stack, stack->solid_from), stack->top - stack->solid_from + 1});
  }
  std::ranges::stable_sort(plan.loose, {}, [](const std::vector<Run>& runs) { return runs.front().bottom.y; });
  return plan;
}

}  // namespace cairn::sim
