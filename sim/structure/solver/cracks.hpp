#pragma once

#include "sim/structure/solver/stresses.hpp"
#include "sim/structure/solver/verdict.hpp"

namespace cairn::sim {

/// Where a solved lattice breaks.
std::vector<Failure> find_cracks(const Region& region, const Lattice& lattice, const Stresses& stresses,
                                 const Materials& materials);

}  // namespace cairn::sim
