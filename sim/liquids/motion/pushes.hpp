// What wakes liquid. All of it follows from the cells and the saved state, and none of it holds anywhere that sleeps.
// So to look at more than has changed wakes nothing more.
#pragma once

#include "sim/liquids/graph/tile.hpp"

namespace cairn::sim::hydro {

/// The units between the sill and the top of the link between two runs that lie side by side.
inline float sill_of(RunRef a, RunRef b) { return std::max(a[Node::bed], b[Node::bed]); }
inline float top_of(RunRef a, RunRef b) { return std::min(a[Node::roof], b[Node::roof]); }

/// Any other takes in nothing once it is full.
inline bool may_seal(const Hydraulics& liquid, RunRef run) {
  return liquid.has_pressure && (run.index >= layer_cells || !run.tile->extents.has_sky);
}
inline bool is_blocked(const Hydraulics& liquid, RunRef run) { return !may_seal(liquid, run) && run.is_full(); }

/// Whether a link has a step of head that would move liquid. Neither run may be sealed.
bool is_pushed(const Hydraulics& liquid, RunRef a, RunRef b);
bool is_hatch_pushed(const Hydraulics& liquid, RunRef below, RunRef above);

/// Whether a run is full, and may hold any head, even suction. If air touches it, it needs pressure for that. Its tile
/// must be surrounded.
bool is_sealed(const Hydraulics& liquid, RunRef run);

struct Pushes {
  const Tile* tile = nullptr;  ///< That was looked at. Some of the runs are beside it.
  std::vector<RunRef> pushed{};
  std::vector<RunRef> full{};    ///< Those that are changed or awake, or next to one that is. They need a closer look.
  std::vector<CellPos> films{};  ///< Calm, and on porous ground.
};

/// Looks at the runs that have a timer. It only reads.
Pushes find_pushes(const Tick& tick, const Hydraulics& liquid, Tile& tile);

}  // namespace cairn::sim::hydro
