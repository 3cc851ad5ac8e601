#pragma once

#include "sim/edits/edit.hpp"

namespace cairn::sim {

/// Before an edit is applied, finds room for the liquid and gas in the cells that it fills with something else. One of
/// these serves all of a tick's edits, since they share a budget for searching.
class Displacement {
 public:
  /// How many cells a search for room may visit: for each cell displaced, and beyond that for an edit and for a tick.
  static constexpr std::int64_t steps_per_cell = 8, least_steps = 512, steps_per_edit = 1 << 16,
                                steps_per_tick = 1 << 18;
  /// To enter a column counts as so many more, since it may have to be loaded.
  static constexpr std::int64_t steps_per_column = 512;

  explicit Displacement(World& world) : world_(world) {}

  /// Copies the fluid to where it goes, and leaves the edit to overwrite the original. So what has nowhere to go is
  /// lost, and the ledger says so.
  void make_way_for(const Edit& edit);

 private:
  World& world_;
  std::int64_t spare_steps_ = steps_per_tick;
};

}  // namespace cairn::sim
