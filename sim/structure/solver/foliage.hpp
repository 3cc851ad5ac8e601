#pragma once

#include "sim/structure/solver/lattice.hpp"
#include "sim/structure/solver/verdict.hpp"

namespace cairn::sim {

/// A piece of other solids that only foliage holds, and that is too heavy for it.
struct SlippingPiece {
  std::vector<std::uint32_t> blocks;
  double utilisation = 0;
  Failure failure;
};

/// The lattice must not be pruned yet.
std::vector<SlippingPiece> find_slipping_pieces(const Region& region, const Lattice& lattice);

}  // namespace cairn::sim
