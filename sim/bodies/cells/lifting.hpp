#pragma once

#include "sim/bodies/shape/body.hpp"
#include "sim/grid/cell_set.hpp"
#include "sim/tick/tick.hpp"

namespace cairn::sim::rigid {

/// Takes the solids of one state out of some cells, apart from anchors, and returns a body for each connected piece.
/// They move as parts of `whole`. What is wider than a shape may be is cut up. To know that it `is_one_piece` only
/// saves time.
std::vector<Body> lift(const Tick& tick, CellSet cells, const Motion& whole = {}, BlockState state = BlockState::fixed,
                       bool is_one_piece = false);

}  // namespace cairn::sim::rigid
