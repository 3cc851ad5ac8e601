#pragma once

#include "sim/structure/solver/lattice.hpp"
#include "sim/structure/solver/verdict.hpp"

namespace cairn::sim {

/// A piece that stands on powder alone, and that liquid pushes sideways.
struct PushedPiece {
  std::vector<std::uint32_t> blocks{}, feet{};
  double utilisation = 0;  ///< Of sliding or of tipping over, whichever is nearer.
  bool slides = false;
  CellPos toward{};
};

/// Takes each such piece as rigid. The lattice must not be pruned yet.
std::vector<PushedPiece> find_pushed_pieces(const Region& region, const Lattice& lattice);

Failure failure_of(const PushedPiece& piece, const Lattice& lattice);

}  // namespace cairn::sim
