#include "sim/collapse/problems.hpp"

#include <tuple>

#include "sim/collapse/leaning_pieces.hpp"

namespace cairn::sim {

std::string_view name_of(FailureKind kind) {
  return std::array{"floating", "joint", "crushing", "tearing", "toppling"}.at(static_cast<std::size_t>(kind));
}

std::vector<Problem> find_problems(Structure& structure, Workers& workers) {
  Failures failures = find_failures(structure, workers);
  std::vector<Problem> problems;
  for (const std::vector<const Stack*>& piece : failures.floating) {
    const CellPos first = cell_of(*piece.front(), piece.front()->top);
    Problem& problem = problems.emplace_back(Problem{FailureKind::floating, {first, first}});
    for (const Stack* stack : piece) {
      problem.place = problem.place.joined({cell_of(*stack, stack->solid_from), cell_of(*stack, stack->top)});
      problem.blocks += stack->top - stack->solid_from + 1;
    }
  }
  keep_worst_on_each_path(failures.overloads);
  for (const Overload& overload : failures.overloads) {
    Box place{overload.blocks.front(), overload.blocks.front()};
    for (const CellPos block : overload.blocks) place = place.joined({block, block});
    problems.push_back({overload.kind, place, overload.blocks.size(), overload.utilisation});
  }
  for (const auto& [lean, parts] : leaning_pieces(structure, failures.leans)) {
    Problem& problem = problems.emplace_back(Problem{FailureKind::toppling, lean.footing, 0, lean.utilisation});
    for (const PiecePart& part : parts) problem.blocks += part.stack->top - part.from + 1;
  }
  std::ranges::stable_sort(problems, {},
                           [](const Problem& p) { return std::tuple(p.utilisation != 0, -p.utilisation); });
  return problems;
}

}  // namespace cairn::sim
