#pragma once

#include "sim/liquids/system/liquids.hpp"

namespace cairn::sim::hydro {

/// The roofed runs of some tiles at which two liquids meet. With `awake_only`, where one side is awake.
std::vector<RunRef> find_contacts(const World& world, std::span<Tile* const> tiles, bool awake_only);
CellPos floor_of(const World& world, RunRef run);

/// What forcing needs of the liquids' system.
struct LiquidAccess {
  /// A column that is paged in may hold a liquid that has not been met yet, so this makes one.
  std::function<Liquid&(MaterialId)> liquid_of;
  std::function<void(const Liquid& writer, ColumnPos)> tell_others;
  std::vector<DisplacedGas>& displaced;
};

/// Lets liquids through the openings that others have closed, where they push harder, around the runs that have
/// these floors. It stands for so many ticks.
void force_plugs(const Tick& tick, int ticks, std::vector<CellPos> floors, const LiquidAccess& liquids);

}  // namespace cairn::sim::hydro
