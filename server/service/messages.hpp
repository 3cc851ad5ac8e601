#pragma once

#include "cairn/v1/cairn.pb.h"
#include "server/source.hpp"

/// What the engine knows, in the protocol's terms.
namespace cairn::server {

void write(const sim::Problem& from, v1::Problem* to);
void write(const sim::PowerField& from, v1::Field* to);
void write_flows(sim::Engine& from, const sim::Box& box, v1::Flows* to);
void write_cell(Source& from, sim::CellPos pos, v1::CellInfo* to);
v1::Welcome make_welcome(const sim::Scene& scene, int ticks_per_second);

}  // namespace cairn::server
