#pragma once

#include "server/admission/prices.hpp"
#include "server/refused.hpp"
#include "sim/world/world.hpp"

/// What the checks of several requests share. Each throws Refused.
namespace cairn::server {

void require_inside(const sim::Box& box, const sim::World& world);
sim::CellPos read_position(const v1::Position& position, const sim::World& world);
void check_material(std::uint32_t id, const sim::World& world);
void check_cells(const v1::SetCells& given, int limit, const sim::World& world);
/// Adds what it costs to look at the cells that an edit expects.
void price_expectations(const v1::ClientMessage& edit, const sim::World& world, Price& price);

}  // namespace cairn::server
