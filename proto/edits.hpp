#pragma once

#include "cairn/v1/cairn.pb.h"
#include "core/edits.hpp"

/// Between requests and the engine's edits. Nothing here knows a world or a limit.
namespace cairn::proto {

bool is_edit(const v1::ClientMessage& message);
/// Throws Malformed if it is no edit, or holds a number that no edit can.
sim::Edit read_edit(const v1::ClientMessage& message);
sim::Place read_cells(const v1::SetCells& cells);
v1::ClientMessage make_request(const sim::Edit& edit);

sim::Wind read_wind(const v1::Wind& wind);
void write(sim::Wind from, v1::Wind* to);
sim::SetFocus::Regions read_focus(const v1::Focus& focus);
void write(const sim::SetFocus::Regions& from, v1::Focus* to);

}  // namespace cairn::proto
