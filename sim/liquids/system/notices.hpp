#pragma once

#include "sim/liquids/graph/tile.hpp"

namespace cairn::sim::hydro {

/// Part of a column in which liquid may have been set moving.
struct Notice {
  RowMask rows;
  Heights heights;
  Staleness stale{};  ///< None if only what is beside it has changed.

  static Notice of_all(const Box& bounds) { return {RowMask::all(), {bounds.low.y, bounds.high.y}}; }
  static Notice of_cells(RowMask rows, Heights heights) { return {rows, heights, {rows, heights}}; }
  Notice& operator|=(const Notice& other) {
    rows |= other.rows;
    heights |= other.heights;
    stale |= other.stale;
    return *this;
  }
};

using Notices = ColumnMap<Notice>;

/// Blocks near a column's side also change the links and the hatches of the next.
void add_notices(const Borders& borders, const Changes& changes, Notices& notices);

/// Whether a column has any liquid from `least` to `most` between two heights, which may be beyond the world.
bool holds_any(const Tick& tick, ColumnPos pos, int lowest, int highest, MaterialId least, MaterialId most);
/// The same for it and for what is beside it.
bool is_near_any(const Tick& tick, ColumnPos pos, int lowest, int highest, MaterialId least, MaterialId most);

}  // namespace cairn::sim::hydro
