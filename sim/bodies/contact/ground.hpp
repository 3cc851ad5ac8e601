#pragma once

#include "sim/bodies/shape/bit_grid.hpp"
#include "sim/bodies/shape/space.hpp"
#include "sim/tick/tick.hpp"

namespace cairn::sim::rigid {

/// A copy of what a body may run into within a box: solids, the world's floor and walls, and powder that is packed.
/// Powder that could still fall or slide gives way, so a body is not stopped by the rubble that it has just made,
/// unless that has nowhere to go.
class Ground {
 public:
  Ground() = default;
  Ground(const Tick& tick, const Box& box);

  /// What stops a body.
  [[nodiscard]] const BitGrid& firm() const { return firm_; }
  /// That, less powder.
  [[nodiscard]] const BitGrid& solid() const { return solid_; }
  /// Holds all that is firm.
  [[nodiscard]] const Box& extent() const { return extent_; }
  [[nodiscard]] bool has_liquid() const { return has_liquid_; }

  /// A cell has become debris, which `stays` if it is a powder.
  void crumble(CellPos pos, bool stays);

 private:
  void read_column(const Tick& tick, const Column& column, const Box& part);
  void add_sides(const World& world, const Box& box);
  /// Of the cells of a row, those that would be packed if they were powder.
  [[nodiscard]] std::uint32_t packed(CellPos first) const;

  BitGrid solid_, firm_, filled_;
  Box extent_ = no_cells;
  bool has_liquid_ = false;
};

}  // namespace cairn::sim::rigid
