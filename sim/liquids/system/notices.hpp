#pragma once

#include "sim/liquids/graph/tile.hpp"

namespace cairn::sim::hydro {

/// Part of a column in which liquid may have been set moving.
struct Notice {
  RowMask rows;
  Heights heights;
  bool is_stale = false;  ///< Its own runs may have changed, and not only those beside them.
  Heights rebuilt{};      ///< Where solids have changed in it, or near it.

  static Notice of_all(const Box& bounds, bool is_stale) {
    return {RowMask::all(), {bounds.low.y, bounds.high.y}, is_stale};
  }
  Notice& operator|=(const Notice& other) {
    rows |= other.rows;
    heights |= other.heights;
    rebuilt |= other.rebuilt;
    is_stale |= other.is_stale;
    return *this;
  }
};

using Notices = ColumnMap<Notice>;

/// Blocks near a column's side also change the links and the hatches of the next.
void add_notices(const Borders& borders, const Changes& changes, Notices& notices);

/// Whether a column has any material from `least` to `most` between two heights, which may be beyond the world.
bool holds_any(const Tick& tick, ColumnPos pos, int lowest, int highest, MaterialId least, MaterialId most);
/// The same for it and for what is beside it.
bool is_near_any(const Tick& tick, ColumnPos pos, int lowest, int highest, MaterialId least, MaterialId most);

}  // namespace cairn::sim::hydro
