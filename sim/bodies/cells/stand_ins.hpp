#pragma once

#include "sim/bodies/shape/body.hpp"
#include "sim/tick/tick.hpp"

namespace cairn::sim::rigid {

/// Whether enough of a body is in liquid, or beside it, for it to need stand-ins.
bool touches_liquid(const World& world, const Body& body);

/// The same for powder that lies on it.
bool carries_powder(const World& world, const Body& body);

/// Whether a body has moved so far that its stand-ins must follow.
bool has_left_stand_ins(const Body& body);

/// Gives a body stand-ins where it now is, in place of any that it had. Liquid that is within its hull stays there if
/// it `was_there` already, and is otherwise driven out.
void put_stand_ins(World& world, Body& body, bool was_there = false);
/// The liquid around closes in.
void remove_stand_ins(World& world, Body& body);

/// What has befallen a body's stand-ins since they were last read.
struct Damage {
  std::vector<std::size_t> lost;  ///< Blocks. Whatever took a stand-in has entered it in the ledger.
  bool is_stale = false;          ///< They must be put again.
};
/// Also takes their fire and heat into the blocks, and forgets those that are gone.
Damage read_stand_ins(const World& world, Body& body);

}  // namespace cairn::sim::rigid
