#include "sim/structure/failures/collapse_plan.hpp"

#include "sim/structure/failures/failures.hpp"

namespace cairn::sim {
namespace {

CellPos pivot_of(const Box& footing, CellPos toward) { return toward.x + toward.z > 0 ? footing.high : footing.low; }

/// The piece turns on its foremost feet, and the lowest solid over each other foot crumbles. So does one in the middle
/// if there is no other, so that it cannot settle back as it was.
Toppling plan_toppling(const LeaningPiece& piece, std::vector<CellPos>& breaking) {
  Toppling plan{{}, pivot_of(piece.lean.footing, piece.lean.toward), piece.lean.toward};
  std::vector<CellPos> hinge;
  const std::size_t broken_before = breaking.size();
  for (const auto& [stack, from, is_foot] : piece.parts) {
    if (!stack->held()) continue;  // It touches only through powder and falls by itself. No block may be in two pieces.
    int height = std::max<int>(from, stack->solid_from);
    if (is_foot && height <= stack->top) {
      const CellPos foot = cell_of(*stack, height++), behind = plan.pivot - foot;
      (behind.x * plan.toward.x + behind.z * plan.toward.z == 0 ? hinge : breaking).push_back(foot);
    }
    for (; height <= stack->top; ++height) plan.blocks.push_back(cell_of(*stack, height));
  }
  std::ranges::sort(hinge);
  for (std::size_t i = 0, others = breaking.size() - broken_before; i < hinge.size(); ++i)
    (others == 0 && i == hinge.size() / 2 ? breaking : plan.blocks).push_back(hinge[i]);
  return plan;
}

/// A piece topples unless something in it breaks more badly first. Nothing else breaks in a piece that topples, or
/// in the stacks that it stands on, which are about to be relieved.
std::vector<Toppling> plan_topplings(Failures& failures, std::vector<CellPos>& breaking) {
  if (failures.leaning.empty()) return {};
  std::multimap<CellPos, Failure*, UprightOrder> by_place;
  for (Failure& failure : failures.judged) by_place.emplace(failure.at, &failure);
  std::vector<Toppling> plans;
  for (const LeaningPiece& piece : failures.leaning) {
    std::vector<Failure*> within, under;
    for (const auto& [stack, from, is_foot] : piece.parts) {
      const auto end = by_place.upper_bound(cell_of(*stack, stack->top));
      for (auto entry = by_place.lower_bound(cell_of(*stack, is_foot ? stack->bottom : from)); entry != end; ++entry)
        (entry->first.y < cell_of(*stack, from).y ? under : within).push_back(entry->second);
    }
    const auto is_worse = [&](const Failure* failure) { return failure->problem.utilisation > piece.lean.utilisation; };
    if (std::ranges::any_of(within, is_worse)) continue;
    append(within, under);
    for (Failure* failure : within) *failure = {};
    plans.push_back(plan_toppling(piece, breaking));
  }
  return plans;
}

}  // namespace

bool CollapsePlan::spare(std::span<const Box> boxes) {
  std::size_t spared = 0;
  for (const Box& box : boxes) {
    const Box near = box.grown(1);
    const auto is_near = [&](CellPos pos) { return near.contains(pos); };
    const auto has_near = [&](const auto& piece) { return std::ranges::any_of(piece.blocks, is_near); };
    spared += std::erase_if(breaking, is_near) + std::erase_if(toppling, has_near) + std::erase_if(sliding, has_near) +
              std::erase_if(loose, [&](const std::vector<Run>& runs) { return box_around(runs).overlaps(near); }) +
              std::erase_if(slipping,
                            [&](const std::vector<CellPos>& blocks) { return std::ranges::any_of(blocks, is_near); });
  }
  return spared > 0;
}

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
