// Makes a tile's links again when its blocks have changed. State stays with its place: a link's goes to the link that
// is open at its old sill, or else one cell higher, as when sand has settled there. A tile that is restored gets its
// state in the same way, and so goes on as the one that was saved.
#pragma once

#include "sim/liquids/graph/tile.hpp"

namespace cairn::sim::hydro {

/// Leaves the fields that come from the cells to be filled in.
void lay_out(Tile& tile, const Layout& layout, const Borders& borders);

/// Makes the seam from a tile to the one beside it along an axis, if there is one.
void stitch(Tile& tile, int axis);

}  // namespace cairn::sim::hydro
