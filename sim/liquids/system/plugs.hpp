#pragma once

#include "sim/liquids/system/liquids.hpp"

namespace cairn::sim::hydro {

/// The roofed runs of some tiles at which two liquids meet. With `awake_only`, where one side is awake.
std::vector<RunRef> find_contacts(const World& world, std::span<Tile* const> tiles, bool awake_only);

/// Tells the other liquids that one has written to a column.
using Written = std::function<void(const Liquid&, ColumnPos)>;

/// Lets liquids through the openings that others have closed, where they push harder. It stands for so many ticks.
void force_plugs(const Tick& tick, int ticks, std::map<MaterialId, Liquid>& liquids,
                 std::vector<DisplacedGas>& displaced, const Written& written);

}  // namespace cairn::sim::hydro
