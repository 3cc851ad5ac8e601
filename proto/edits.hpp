#pragma once

#include "cairn/v1/cairn.pb.h"
#include "core/edits.hpp"

/// Between requests and the engine's edits. Nothing here knows a world or a limit, so an Amend's scene is left to
/// formats/world/orders.hpp.
namespace cairn::proto {

bool is_edit(const v1::ClientMessage& message);
/// Throws Malformed if it is no edit, or holds a number that no edit can.
sim::Edit read_edit(const v1::ClientMessage& message);
sim::Place read_cells(const v1::SetCells& cells);
sim::Intent read_intent(const v1::Input& input);
sim::Terms read_terms(const v1::ClientMessage& message);
v1::ClientMessage make_request(const sim::Edit& edit);
v1::ClientMessage make_input(const sim::Intent& intent, std::uint64_t tick);
void write(sim::Amount from, v1::Amount* to);

sim::Wind read_wind(const v1::Wind& wind);
void write(sim::Wind from, v1::Wind* to);
sim::SetFocus::Regions read_focus(const v1::Focus& focus);
void write(const sim::SetFocus::Regions& from, v1::Focus* to);

}  // namespace cairn::proto
