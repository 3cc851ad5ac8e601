#pragma once

#include "sim/liquids/graph/sheet.hpp"
#include "sim/liquids/motion/conduit.hpp"

namespace cairn::sim::hydro {

/// A few runs that share air and get no more, such as the far leg of a siphon. A full pipe that pours into them sweeps
/// that air out, so they fill, though liquid could leave faster than it comes.
struct Pocket {
  static constexpr std::size_t most_runs = 32;

  std::vector<RunRef> runs;
};

/// Those that conduits pour into fast.
std::vector<Pocket> find_pockets(const Tick& tick, Sheet& sheet, std::span<const Conduit> conduits);

}  // namespace cairn::sim::hydro
