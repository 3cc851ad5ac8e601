#include "server/requests/checks.hpp"

#include <spdlog/fmt/fmt.h>

#include "proto/geometry.hpp"

namespace cairn::server {

void require_inside(const sim::Box& box, const sim::World& world) {
  if (!world.bounds().contains(box)) throw Refused(v1::Refusal::REASON_OUTSIDE_WORLD, "that is outside the world");
}

sim::CellPos read_position(const v1::Position& position, const sim::World& world) {
  const sim::CellPos pos = proto::read_cell(position);
  require_inside({pos, pos}, world);
  return pos;
}

void check_material(std::uint32_t id, const sim::World& world) {
  if (world.materials().has(id)) return;
  throw Refused(v1::Refusal::REASON_UNKNOWN_MATERIAL, fmt::format("no material has the id {}", id));
}

void check_cells(const v1::SetCells& given, int limit, const sim::World& world) {
  require_at_most(given.cells_size(), limit, "cells");
  for (const v1::Placement& cell : given.cells()) {
    read_position(cell.position(), world);
    check_material(cell.material(), world);
  }
}

}  // namespace cairn::server
