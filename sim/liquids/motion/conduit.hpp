#pragma once

#include "sim/liquids/graph/tile.hpp"

namespace cairn::sim::hydro {

/// Sealed runs that touch: a full pipe, or a flooded cave. They wake, are solved and sleep together, and all that
/// enters them leaves in the same tick. None hides any volume.
struct Conduit {
  struct Joint {
    LinkRef link;  ///< As `member` sees it.
    int member;
    int other = -1;  ///< An earlier member. None for a port.
  };

  std::vector<RunRef> members;  ///< In the order of a search from the first of them.
  std::vector<Joint> joints;    ///< In order of `member`.
  std::vector<Joint> ports;     ///< The links to runs that are not sealed.

  /// Whether the heads at its ports would move liquid through it.
  [[nodiscard]] bool is_pushed(const Hydraulics& liquid) const;
  /// Marks its runs as sealed for this step, and gives a head to those that have none.
  void seal();
  /// Finds the heads at which as much leaves each run as enters, and corrects the links' speeds by them.
  void solve(const Hydraulics& liquid);
};

}  // namespace cairn::sim::hydro
