#pragma once

#include "sim/structure/failures/failures.hpp"

namespace cairn::sim {

struct Finding {
  Problem problem;
  std::vector<CellPos> giving_way{};  ///< The blocks that would break first.
};

/// Each piece that floats, each place that is overloaded, and the worst cut of each piece that topples.
/// What floats comes first, and then the worst first.
std::vector<Finding> describe_failures(Failures failures);

std::vector<Problem> problems_of(std::span<const Finding> findings);

}  // namespace cairn::sim
