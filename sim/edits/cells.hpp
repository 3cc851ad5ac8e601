#pragma once

#include "sim/tick/tick.hpp"

// The edits that name their cells.
namespace cairn::sim {

EditFault fault_of(const Fill& edit, const Box& bounds, const Materials& materials);
EditFault fault_of(const Ignite& edit, const Box& bounds, const Materials& materials);
EditFault fault_of(const Place& edit, const Box& bounds, const Materials& materials);
EditFault fault_of(const Restore& edit, const Box& bounds, const Materials& materials);

void perform(const Restore& edit, const Tick& tick);
void perform(const Fill& edit, const Tick& tick);
void perform(const Ignite& edit, const Tick& tick);
void perform(const Place& edit, const Tick& tick);

}  // namespace cairn::sim
