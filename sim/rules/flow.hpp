#pragma once

#include <array>
#include <vector>

#include "sim/tick.hpp"

namespace cairn::sim {

/// Moves liquids, gases and powders. Each awake tile is swept from the bottom up, two layers at a time.
///
/// The step at a height sleeps once it has found nothing to do, at any roll, on the cells as they still are. Aligned
/// and shifted tiles keep separate lists, so a cell sleeps only after both of its pairings were tried.
class Flow {
 public:
  explicit Flow(const Materials& materials);

  void notice(const Changes& changes);
  void step(const Tick& tick);
  [[nodiscard]] bool at_rest() const { return awake_[0].empty() && awake_[1].empty(); }

 private:
  FlowTables tables_;
  std::array<WakeList, 2> awake_;  ///< Aligned, shifted.
};

}  // namespace cairn::sim
