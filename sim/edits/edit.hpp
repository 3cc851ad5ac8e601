#pragma once

#include "sim/tick/tick.hpp"

// Each kind of edit has a `fault_of` and a `perform`, beside what it acts on. These choose among them.
namespace cairn::sim {

/// Depends on the world's bounds and materials alone, so it can be asked on any thread.
EditFault check(const Edit& edit, const Box& bounds, const Materials& materials);

/// The edit must pass `check`. It overwrites any fluid in its way. Returns the object that it made, or 0.
ObjectId apply_edit(const Tick& tick, const Edit& edit);

/// The world's columns that an edit reaches, in order.
std::vector<ColumnPos> columns_of(const Edit& edit, const Box& bounds);

/// Whether an edit puts down a material of which `holds(id)`. An ooze is not counted.
bool places_any(const Edit& edit, const std::function<bool(MaterialId)>& holds);

}  // namespace cairn::sim
