#pragma once

#include "sim/tick/tick.hpp"

namespace cairn::sim {

/// Finds room for the liquid that a falling piece displaces. The piece has already swapped it to its own top, which
/// conserves it whatever happens; this brings it down to the surface beside the piece, where there is one.
class Splash {
 public:
  explicit Splash(const Tick& tick) : tick_(tick), cells_(tick.world) {}

  /// What was at `from`, under the piece, is now at `parked`.
  void push_aside(CellPos from, CellPos parked);
  /// How many of those cells held a good amount of liquid.
  [[nodiscard]] std::size_t cells_met() const { return cells_met_; }

 private:
  [[nodiscard]] CellPos surface_toward(CellPos from, CellPos side, CellPos best);

  const Tick& tick_;
  WorldReader cells_;
  std::size_t cells_met_ = 0;
};

}  // namespace cairn::sim
