#include "server/requests.hpp"

#include <spdlog/fmt/fmt.h>

#include "proto/geometry.hpp"
#include "server/limits.hpp"

namespace cairn::server {
namespace {

void require_at_most(std::int64_t count, std::int64_t limit, std::string_view what) {
  if (count <= limit) return;
  throw Refused(v1::Refusal::REASON_TOO_LARGE, fmt::format("{} {}; the limit is {}", count, what, limit));
}

void require_inside(const sim::Box& box, const sim::World& world) {
  if (!world.bounds().contains(box)) throw Refused(v1::Refusal::REASON_OUTSIDE_WORLD, "that is outside the world");
}

sim::CellPos read_position(const v1::Position& position, const sim::World& world) {
  const sim::CellPos pos = proto::read_cell(position);
  require_inside({pos, pos}, world);
  return pos;
}

sim::Box read_edit_box(const v1::Box& given, const sim::World& world) {
  const sim::Box box = proto::read_box(given);
  require_inside(box, world);
  require_at_most(box.volume(), limits::cells_per_edit, "cells");
  require_at_most(box.chunk_count(), limits::chunks_per_edit, "chunks");
  return box;
}

sim::MaterialId read_material(std::uint32_t id, const sim::World& world) {
  if (!world.materials().has(id)) {
    throw Refused(v1::Refusal::REASON_UNKNOWN_MATERIAL, fmt::format("no material has the id {}", id));
  }
  return static_cast<sim::MaterialId>(id);
}

std::uint8_t read_variant(std::uint32_t variant) {
  if (variant > UINT8_MAX) throw Refused(v1::Refusal::REASON_OUT_OF_RANGE, "a variant is from 0 to 255");
  return static_cast<std::uint8_t>(variant);
}

sim::Place read_cells(const v1::SetCells& given, int limit, const sim::World& world) {
  require_at_most(given.cells_size(), limit, "cells");
  sim::Place place;
  for (const v1::Placement& cell : given.cells()) {
    place.cells.push_back(
        {read_position(cell.position(), world), read_material(cell.material(), world), read_variant(cell.variant())});
  }
  return place;
}

sim::Explode read_explosion(const v1::Explode& given, const sim::World& world) {
  const sim::Explode explosion{read_position(given.centre(), world), given.radius(), given.force()};
  if (check(explosion, world.bounds(), world.materials()) != sim::EditFault::none) {
    throw Refused(v1::Refusal::REASON_OUT_OF_RANGE,
                  fmt::format("a radius is from 1 to {}, and a force from 1 to {}", sim::Explode::widest_radius,
                              sim::Explode::greatest_force));
  }
  return explosion;
}

sim::SetWind read_wind(const v1::Wind& given) {
  if (!(std::abs(given.x()) <= 1 && std::abs(given.z()) <= 1)) {
    throw Refused(v1::Refusal::REASON_OUT_OF_RANGE, "each part of a wind is from -1 to 1");
  }
  return {sim::Wind::of(given.x(), given.z())};
}

}  // namespace

bool is_edit(const v1::ClientMessage& message) {
  return message.has_set() || message.has_fill() || message.has_ignite() || message.has_explode() ||
         message.has_set_wind();
}

sim::Edit read_edit(const v1::ClientMessage& message, const sim::World& world) {
  if (message.has_set_wind()) return read_wind(message.set_wind());
  if (message.has_set()) return read_cells(message.set(), limits::cells_per_set, world);
  if (message.has_ignite()) return sim::Ignite{read_edit_box(message.ignite().box(), world)};
  if (message.has_explode()) return read_explosion(message.explode(), world);
  const v1::Fill& fill = message.fill();
  return sim::Fill{read_edit_box(fill.box(), world), read_material(fill.material(), world),
                   read_variant(fill.variant())};
}

sim::Place read_what_if(const v1::SetCells& cells, const sim::World& world) {
  return read_cells(cells, limits::cells_per_what_if, world);
}

sim::CellPos read_inspect(const v1::Inspect& inspect, const sim::World& world) {
  return read_position(inspect.position(), world);
}

sim::Box read_flow_box(const v1::AskFlow& query, const sim::World& world) {
  const sim::Box box = proto::read_box(query.box());
  require_inside(box, world);
  require_at_most(box.volume(), limits::cells_per_flow_query, "cells");
  return box;
}

Subscription read_subscription(const v1::ClientMessage& message, const sim::World& world) {
  const v1::Subscribe& given = message.subscribe();
  const sim::Box inside = given.has_region() ? proto::read_box(given.region()).clipped(world.bounds()) : nowhere;
  if (inside.empty()) return {.number = message.number()};
  require_at_most(inside.chunk_count(), limits::chunks_per_region, "chunks");
  const sim::Box region = sim::Box::of(sim::chunk_of(inside.low)).joined(sim::Box::of(sim::chunk_of(inside.high)));
  return {message.number(), region, {true, given.stress(), given.heat()}};
}

}  // namespace cairn::server
