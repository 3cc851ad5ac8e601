#pragma once

#include "sim/liquids/graph/sheet.hpp"
#include "sim/liquids/motion/conduit.hpp"
#include "sim/liquids/motion/priming.hpp"

namespace cairn::sim::hydro {

/// Cuts moves until no run gains more than it has room for, and as much leaves each conduit as enters it. A run that
/// refused anything is full, and is marked as pressed. A pocket keeps half of what comes in.
void hand_back(Sheet& sheet, std::span<const Conduit> conduits, std::span<const Pocket> pockets,
               std::span<const RunRef> overfilled);

}  // namespace cairn::sim::hydro
