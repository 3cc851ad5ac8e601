#pragma once

#include "sim/tick/tick.hpp"

namespace cairn::sim {

/// Says which burning cells go down a stage in a tick, so that the stages are spread evenly over a material's time.
/// A cell that stays put has a phase of its own, so that a wall does not go all at once; one that moves must not, or
/// it would burn for longer or shorter by luck.
class BurnClock {
 public:
  explicit BurnClock(const Tick& tick);

  [[nodiscard]] int stages_due(CellPos pos, Cell cell) const {
    return static_cast<int>(progress(pos, cell) / clocks_[cell.material].period);
  }
  /// Those cells of a layer for which a stage is due.
  [[nodiscard]] Footprint due_among(Footprint cells, const Chunk& chunk, CellPos corner) const;

 private:
  struct Clock {
    std::uint32_t period = 1, ticks = 0;

    /// The draws that give a phase at which a stage is due.
    [[nodiscard]] DrawRanges due_draws() const;
  };

  [[nodiscard]] std::uint32_t progress(CellPos pos, Cell cell) const {
    const auto [period, ticks] = clocks_[cell.material];
    const std::uint32_t phase = is_solid(cell.material) && !cell.stands_in() ? phases_.at(pos).below(period) : 0;
    return (ticks + phase) * burn_stages % period + burn_stages;
  }

  const Kernels& kernels_;
  Chance phases_;
  std::array<Clock, 256> clocks_{};
};

}  // namespace cairn::sim
