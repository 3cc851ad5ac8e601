#pragma once

#include <map>

#include "sim/grid/cell_map.hpp"
#include "sim/liquids/pressure.hpp"

namespace cairn::sim {

/// In cells a tick.
struct Velocity {
  double x = 0, y = 0, z = 0;

  bool operator==(const Velocity&) const = default;
};

/// Says which way a fluid is going. Cells hold no momentum, so this is worked out on request, from the slope of the
/// surface and from what pressure last moved. No system reads it.
class Currents {
 public:
  /// How far a current is traced from either end, and how many are in each step of pressure.
  static constexpr std::size_t most_traced_cells = 16384, most_traced_bodies = 4;

  Currents(const World& world, const Pressure& pressure) : world_(world), pressure_(pressure) {}

  /// Zero for what is still, and for air, powders and solids.
  Velocity at(CellPos pos);

 private:
  /// The steps through a body from one end of a transfer.
  struct Trace {
    CellMap<std::int16_t> steps;  ///< Counted from 1. Less for a cell that is not reached.
    std::vector<int> cells_at_step;
  };

  [[nodiscard]] Trace trace(const Transfer& transfer, Move move) const;
  void add_transfer(const Transfer& transfer, CellPos pos, Velocity& velocity);

  const World& world_;
  const Pressure& pressure_;
  std::uint64_t traced_step_ = 0;
  std::map<const Transfer*, std::array<Trace, 2>> traces_;
};

}  // namespace cairn::sim
