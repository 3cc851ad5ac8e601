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

void price_expectations(const v1::ClientMessage& edit, const sim::World& world, Price& price) {
  constexpr int cells_per_work = 32;
  if (edit.expect().empty()) return;
  require_at_most(edit.expect_size(), limits::expectations_per_edit, "expectations");
  std::int64_t cells = 0;
  for (const v1::Expect& expect : edit.expect()) {
    const sim::Box box = proto::read_box(expect.box());
    require_inside(box, world);
    require_at_most(cells += box.volume(), limits::expected_cells, "expected cells");
    for (const std::uint32_t material : expect.materials()) check_material(material, world);
    box.for_each_column([&](sim::ColumnPos column) { price.columns.push_back(column); });
  }
  price.columns = sim::distinct(price.columns);
  price.work += cells / cells_per_work;
}

}  // namespace cairn::server
