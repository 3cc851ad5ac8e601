#pragma once

#include "sim/edits/edit.hpp"

namespace cairn::sim {

/// The blast fades to nothing at its radius, and each cell on its way takes its material's resistance out of it. A
/// solid breaks where what arrives is more than its resistance. Debris and powder are thrown up and out, not destroyed.
void explode(const Tick& tick, const Explode& blast);

}  // namespace cairn::sim
