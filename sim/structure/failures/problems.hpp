#pragma once

#include <string_view>
#include <vector>

#include "sim/structure/failures/failures.hpp"

namespace cairn::sim {

/// A failure as people and clients are told of it.
struct Problem {
  FailureKind kind = FailureKind::floating;
  Box place;  ///< Around the piece that floats, the blocks that break, or the footing that gives way.
  std::uint64_t blocks = 0;
  Fixed utilisation = 0;  ///< 0 for what floats.

  auto operator<=>(const Problem&) const = default;
};

std::string_view name_of(FailureKind kind);

/// Each piece that floats, the worst overload along each load path, and the worst cut of each piece that topples.
/// What floats comes first, and then the worst first.
std::vector<Problem> find_problems(Structure& structure, Workers& workers);

struct Finding {
  Problem problem;
  std::vector<CellPos> giving_way{};  ///< The blocks that would break first.
};

/// The same problems, in the same order.
std::vector<Finding> find_what_gives_way(Structure& structure, Workers& workers);

}  // namespace cairn::sim
