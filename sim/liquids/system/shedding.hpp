#pragma once

#include "sim/liquids/graph/tile.hpp"

namespace cairn::sim::hydro {

/// A stream refills its cells as they fall, so a lighter liquid would lie on it for ever. This moves a cell of that to
/// the air beside it, in each run of these tiles. Returns the columns that it wrote to.
std::vector<ColumnPos> shed_from_streams(const Tick& tick, MaterialId liquid, std::span<Tile* const> tiles);

}  // namespace cairn::sim::hydro
