#pragma once

#include "sim/tick/tick.hpp"

namespace cairn::sim {

/// The blast fades to nothing at its radius, and each cell on its way takes its material's resistance out of it. A
/// solid breaks where what arrives is more than its resistance. Debris and powder are thrown up and out, not destroyed.
void perform(const Explode& blast, const Tick& tick);
EditFault fault_of(const Explode& blast, const Box& bounds, const Materials& materials);

}  // namespace cairn::sim
