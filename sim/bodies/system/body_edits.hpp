#pragma once

#include <functional>

#include "core/edits.hpp"
#include "sim/tick/tick.hpp"

// What edits do to bodies.
namespace cairn::sim {

EditFault fault_of(const Loosen& edit, const Box& bounds, const Materials& materials);
EditFault fault_of(const Launch& edit, const Box& bounds, const Materials& materials);
EditFault fault_of(const Push& edit, const Box& bounds, const Materials& materials);
EditFault fault_of(const MoveBody& edit, const Box& bounds, const Materials& materials);
/// The first two return the id of the largest body that they made, or 0.
ObjectId perform(const Loosen& edit, const Tick& tick);
ObjectId perform(const Launch& edit, const Tick& tick);
void perform(const Push& edit, const Tick& tick);
ObjectId perform(const MoveBody& edit, const Tick& tick);

/// After an edit of the cells, which has reached a body's stand-ins already: digs and lights the blocks that have none,
/// and joins what was built on a body to it.
void extend_to_bodies(const Tick& tick, const Edit& edit);

/// What that would dig. It changes nothing.
std::vector<MaterialId> blocks_dug_from_bodies(ObjectTable& objects, const Edit& edit);

/// Pushes and breaks the bodies in a blast, before it changes the cells. `force_at` gives what reaches a cell.
void blast_bodies(const Tick& tick, const Explode& blast, const std::function<double(CellPos)>& force_at);

}  // namespace cairn::sim
