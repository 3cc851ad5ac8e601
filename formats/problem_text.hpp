#pragma once

#include <spdlog/fmt/fmt.h>

#include "sim/problem.hpp"

namespace cairn::formats {

/// One line, for people.
inline std::string describe(const sim::Problem& problem) {
  const auto& [low, high] = problem.place;
  std::string what = fmt::format("{:<9} {} block{} in [[{},{},{}],[{},{},{}]]", name_of(problem.kind), problem.blocks,
                                 problem.blocks == 1 ? "" : "s", low.x, low.y, low.z, high.x, high.y, high.z);
  const double percent = 100 * sim::to_double(problem.utilisation);
  if (problem.kind == sim::FailureKind::floating) return what;
  if (problem.stress != sim::StressKind::none)
    return fmt::format("{}: {} at {:.0f}% of its strength", what, name_of(problem.stress), percent);
  if (problem.utilisation >= sim::unbounded_utilisation) return what + ": it leans off the powder that it stands on";
  return fmt::format("{}: liquid pushes it with {:.0f}% of what it can resist", what, percent);
}

}  // namespace cairn::formats
