#pragma once

#include "server/refused.hpp"
#include "server/stream/streamer.hpp"

/// Turns what clients ask into the engine's terms. Each function checks it, and throws Refused.
namespace cairn::server {

sim::Edit read_edit(const v1::ClientMessage& message, const sim::World& world);
sim::Place read_what_if(const v1::SetCells& cells, const sim::World& world);
sim::CellPos read_inspect(const v1::Inspect& inspect, const sim::World& world);
sim::Box read_flow_box(const v1::AskFlow& query, const sim::World& world);
Subscription read_subscription(const v1::ClientMessage& message, const sim::World& world, const Limits& limits);
std::vector<sim::ChunkPos> read_resend(const v1::Resend& resend, const sim::World& world);

}  // namespace cairn::server
