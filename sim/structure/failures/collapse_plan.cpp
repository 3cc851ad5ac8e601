#include "sim/structure/failures/collapse_plan.hpp"

#include "sim/structure/failures/failures.hpp"

namespace cairn::sim {
namespace {

CellPos pivot_of(const Box& footing, CellPos toward) { return toward.x + toward.z > 0 ? footing.high : footing.low; }

/// The lowest solid over each foot crumbles. That frees the piece, and means that it cannot settle back as it was.
Toppling plan_toppling(const LeaningPiece& piece, std::vector<CellPos>& breaking) {
  Toppling plan{{}, pivot_of(piece.lean.footing, piece.lean.toward), piece.lean.toward};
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
  if (failures.leaning.empty()) return {};
  std::multimap<CellPos, Failure*, UprightOrder> by_place;
  for (Failure& failure : failures.judged) by_place.emplace(failure.at, &failure);
  std::vector<Toppling> plans;
  for (const LeaningPiece& piece : failures.leaning) {
    std::vector<Failure*> within;
    for (const auto& [stack, from, is_foot] : piece.parts) {
      const auto end = by_place.upper_bound(cell_of(*stack, stack->top));
      for (auto entry = by_place.lower_bound(cell_of(*stack, from)); entry != end; ++entry)
        within.push_back(entry->second);
    }
    const auto is_worse = [&](const Failure* failure) { return failure->problem.utilisation > piece.lean.utilisation; };
    if (std::ranges::any_of(within, is_worse)) continue;
    for (Failure* failure : within) *failure = {};
    plans.push_back(plan_toppling(piece, breaking));
  }
  return plans;
}

}  // namespace

CollapsePlan plan_collapse(Failures failures) {
  CollapsePlan plan;
  plan.toppling = plan_topplings(failures, plan.breaking);
  for (auto& [problem, at, breaking, moving, toward] : failures.judged) {
    append(plan.breaking, breaking);
    if (problem.kind == FailureKind::sliding || toward.y < 0) {
      plan.sliding.push_back({std::move(moving), toward});
    } else if (problem.kind == FailureKind::toppling) {
      plan.toppling.push_back({std::move(moving), pivot_of(problem.place, toward), toward});
    } else if (!moving.empty()) {
      plan.slipping.push_back(std::move(moving));
    }
  }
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
