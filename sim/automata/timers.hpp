#pragma once

#include "sim/scene/rule_table.hpp"
#include "sim/tick/tick.hpp"

namespace cairn::sim {

/// In the order of `timer_planes`.
using TimerPlanes = std::array<std::array<std::uint8_t, layer_cells>, timer_planes.size()>;

/// The timers of one layer, through one tick. A cell has one, which belongs to the first waiting rule whose tests it
/// passes. A timer that no rule runs is cleared.
class Timers {
 public:
  Timers(const Tick& tick, const Chunk& chunk, CellPos corner) : tick_(tick), chunk_(chunk), corner_(corner) {}

  /// Counts down in the cells that pass a rule's tests, and returns those whose time is up. `count_at(spot)` is asked
  /// for the count of the rule's first test, if the wait depends on that.
  Footprint run(const CellRule& rule, int index, Footprint passing, const std::function<int(int)>& count_at);

  /// Null if the timers are as they were.
  std::unique_ptr<TimerPlanes> take_changed();

 private:
  [[nodiscard]] int duration(const CellRule& rule, const Wait& wait, CellPos pos, int count) const;
  /// In hundredths of a gale: how well the wind carries something from a counted neighbour to the cell.
  [[nodiscard]] int tailwind(const CellRule& rule, CellPos pos) const;

  const Tick& tick_;
  const Chunk& chunk_;
  CellPos corner_;
  Footprint claimed_;
  std::unique_ptr<TimerPlanes> next_;
};

}  // namespace cairn::sim
