#pragma once

#include "sim/liquids/motion/jets.hpp"
#include "sim/liquids/motion/pushes.hpp"

namespace cairn::sim::hydro {

/// What a step of one liquid leaves for others to do.
struct Aftermath {
  std::vector<Tile*> moving;  ///< The tiles that took the step. Good until the next.
  std::vector<ColumnPos> poured;
  std::vector<CellPos> films;
  std::vector<DisplacedGas> displaced;
  std::vector<std::pair<ColumnPos, Footprint>> calmed;
};

/// Lets what is in the air fall, in the pending tiles. Returns the columns in which any did.
std::vector<ColumnPos> drop_liquid(const Tick& tick, Sheet& sheet, const Jets& jets);

/// Takes a step in the pending tiles, which must be surrounded, and in all that they wake.
Aftermath move_liquid(const Tick& tick, Sheet& sheet, Jets& jets);

}  // namespace cairn::sim::hydro
