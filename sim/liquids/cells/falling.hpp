#pragma once

#include "sim/liquids/graph/hatches.hpp"

namespace cairn::sim::hydro {

/// Lowers by one cell all of a liquid that is over a gas, or over room in a cell of its own. What lies on a hatch
/// stays, as do the cells of `jets`. Returns the rows in which any fell.
RowMask let_fall(const Tick& tick, MaterialId liquid, Column& column, const CellsByHeight& hatches,
                 const CellsByHeight& jets);

}  // namespace cairn::sim::hydro
