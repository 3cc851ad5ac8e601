#include "sim/structure/failures/problems.hpp"

#include <tuple>

namespace cairn::sim {

std::vector<Finding> describe_failures(Failures failures) {
  std::vector<Finding> findings;
  for (const std::vector<const Stack*>& piece : failures.floating) {
    const CellPos first = cell_of(*piece.front(), piece.front()->top);
    Problem& problem = findings.emplace_back(Finding{{FailureKind::floating, {first, first}}}).problem;
    for (const Stack* stack : piece) {
      problem.place = problem.place.joined({cell_of(*stack, stack->solid_from), cell_of(*stack, stack->top)});
      problem.blocks += stack->top - stack->solid_from + 1;
    }
  }
  for (Failure& failure : failures.judged) findings.push_back({failure.problem, std::move(failure.breaking)});
  for (const auto& [lean, parts] : failures.leaning) {
    Finding& finding = findings.emplace_back(Finding{{FailureKind::toppling, lean.footing, 0, lean.utilisation,
                                                      lean.is_bonded ? StressKind::bending : StressKind::none}});
    for (const auto& [stack, from, is_foot] : parts) {
      finding.problem.blocks += stack->top - from + 1;
      if (is_foot && stack->has_solid())
        finding.giving_way.push_back(cell_of(*stack, std::max<int>(from, stack->solid_from)));
    }
  }
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    return std::tuple(finding.problem.utilisation != 0, -finding.problem.utilisation);
  });
  return findings;
}

std::vector<Problem> problems_of(std::span<const Finding> findings) {
  std::vector<Problem> problems;
  for (const Finding& finding : findings) problems.push_back(finding.problem);
  return problems;
}

}  // namespace cairn::sim
