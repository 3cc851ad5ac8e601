#include "sim/structure/failures/failures.hpp"

#include "sim/structure/failures/floating_pieces.hpp"
#include "sim/structure/failures/way_ahead.hpp"

namespace cairn::sim {
namespace {

/// The cells may have changed since the solve began.
std::vector<Failure> still_true(std::span<const Failure> verdicts, const Analysis& analysis) {
  const auto is_gone = [&](CellPos pos) {
    const Stack* stack = analysis.graph.stack_at(pos);
    if (stack == nullptr || !stack->held()) return true;
    const int height = pos.y - stack->field->floor();
    return height < stack->solid_from || material_of(*stack, height).anchor;
  };
  std::vector<Failure> failures;
  for (Failure failure : verdicts) {
    const bool moves = failure.problem.stress == StressKind::none;
    if (moves && analysis.power.protects(failure.at)) continue;
    std::erase_if(failure.breaking,
                  [&](CellPos pos) { return is_gone(pos) || (!moves && analysis.power.protects(pos)); });
    std::erase_if(failure.moving, is_gone);
    const bool steps = failure.problem.kind == FailureKind::sliding || failure.problem.kind == FailureKind::floating;
    if (steps && !has_way_ahead(analysis.graph.world(), failure.moving, failure.toward)) continue;
    failure.problem.blocks = failure.breaking.size() + failure.moving.size();
    if (failure.problem.blocks > 0) failures.push_back(std::move(failure));
  }
  return failures;
}

bool is_in_footing(const Failure& crack, const Lean& lean) {
  return crack.problem.stress != StressKind::none && lean.is_bonded &&
         Box{lean.footing.low - up, lean.footing.high}.contains(crack.at);
}

/// A piece on a bonded footing topples only if the solve has that crack, and then it takes the crack's figure.
std::vector<Lean> confirmed(std::span<const Lean> leans, std::span<const Failure> judged, const PowerFields& power) {
  std::vector<Lean> sure;
  for (Lean lean : leans) {
    if (lean.is_bonded) lean.utilisation = 0;
    for (const Failure& crack : judged) {
      if (is_in_footing(crack, lean)) lean.utilisation = std::max(lean.utilisation, crack.problem.utilisation);
    }
    if (lean.utilisation > 0 && !power.protects(lean.foot)) sure.push_back(lean);
  }
  return sure;
}

}  // namespace

Failures failures_among(std::span<Stack* const> troubled, std::span<const Lean> leans,
                        std::span<const Failure> verdicts, const Analysis& analysis, Workers& workers) {
  std::vector<Failure> judged = still_true(verdicts, analysis);
  std::vector<LeaningPiece> leaning = leaning_pieces(analysis.graph, confirmed(leans, judged, analysis.power));
  for (const LeaningPiece& piece : leaning)
    std::erase_if(judged, [&](const Failure& crack) { return is_in_footing(crack, piece.lean); });
  return {floating_pieces(troubled, workers), std::move(leaning), std::move(judged)};
}

}  // namespace cairn::sim
