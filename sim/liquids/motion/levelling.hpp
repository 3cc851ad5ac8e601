#pragma once

#include "sim/liquids/cells/shaft.hpp"
#include "sim/liquids/graph/sheet.hpp"

namespace cairn::sim::hydro {

/// Spots where liquid has become calm, or has been levelled, and may not yet be flat.
using Unlevelled = std::map<ColumnPos, Footprint>;

/// How many columns from such a spot a body is levelled. So a bucket costs the same in any size of sea.
inline constexpr int levelling_reach = 2;

/// In each body that is calm near these spots, moves one unit from each of the highest surfaces to each of the lowest.
/// Returns where it did.
Unlevelled level_calm_bodies(const Tick& tick, Sheet& sheet, const Unlevelled& spots,
                             std::vector<DisplacedGas>& displaced);

}  // namespace cairn::sim::hydro
