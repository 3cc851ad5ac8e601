#pragma once

#include <vector>

#include "sim/problem.hpp"

namespace cairn::sim {

/// One place that a solve found to be beyond its strength.
struct Failure {
  Problem problem;
  CellPos at;                       ///< The region's block at the worst of it.
  std::vector<CellPos> breaking{};  ///< The blocks that give way.
  /// Of a piece that moves as a whole: the rest of its blocks, in upright order.
  /// If liquid moves it, one of `sides`; down if it sinks through foliage; and none if it drops out of that.
  std::vector<CellPos> moving{};
  CellPos toward{};

  static void fields(auto& self, auto& archive) {
    auto& [kind, place, blocks, utilisation, stress] = self.problem;
    archive(kind, place.low, place.high, blocks, utilisation, stress, self.at, self.breaking, self.moving, self.toward);
  }
};

struct Verdict {
  std::vector<float> utilisations;  ///< By block of the region.
  std::vector<Failure> failures;
};

/// NaN, which only a damaged file can cause, counts as 0.
inline Fixed fixed_utilisation(double utilisation) {
  return utilisation > 0 ? to_fixed(std::min(utilisation, 1e8)) : 0;
}

}  // namespace cairn::sim
