#include "server/service/requests.hpp"

#include <spdlog/fmt/fmt.h>

#include "proto/edits.hpp"
#include "proto/geometry.hpp"
#include "server/limits.hpp"

namespace cairn::server {
namespace {

void check_channel(v1::Channel channel) {
  if (!v1::Channel_IsValid(channel)) throw Refused(v1::Refusal::REASON_UNSUPPORTED, "there is no such channel");
}

void require_inside(const sim::Box& box, const sim::World& world) {
  if (!world.bounds().contains(box)) throw Refused(v1::Refusal::REASON_OUTSIDE_WORLD, "that is outside the world");
}

sim::CellPos read_position(const v1::Position& position, const sim::World& world) {
  const sim::CellPos pos = proto::read_cell(position);
  require_inside({pos, pos}, world);
  return pos;
}

void check_box(const v1::Box& given, const sim::World& world) {
  const sim::Box box = proto::read_box(given);
  require_inside(box, world);
  require_at_most(box.volume(), limits::cells_per_edit, "cells");
  require_at_most(box.chunk_count(), limits::chunks_per_edit, "chunks");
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

void check_explosion(const v1::Explode& given, const sim::World& world) {
  const sim::Explode explosion{read_position(given.centre(), world), given.radius(), given.force()};
  if (check(explosion, world.bounds(), world.materials()) == sim::EditFault::none) return;
  throw Refused(v1::Refusal::REASON_OUT_OF_RANGE,
                fmt::format("a radius is from 1 to {}, and a force from 1 to {}", sim::Explode::widest_radius,
                            sim::Explode::greatest_force));
}

void check_ooze(const sim::Edit& edit, const sim::World& world) {
  switch (check(edit, world.bounds(), world.materials())) {
    case sim::EditFault::none:
      return;
    case sim::EditFault::outside_world:
      throw Refused(v1::Refusal::REASON_OUTSIDE_WORLD, "that is outside the world");
    case sim::EditFault::unknown_material:
      throw Refused(v1::Refusal::REASON_UNKNOWN_MATERIAL, "oozes cannot be made of that material");
    case sim::EditFault::out_of_range:
      throw Refused(v1::Refusal::REASON_OUT_OF_RANGE,
                    fmt::format("an ooze has 1 to {} particles, and a heading of -1, 0 or 1 along x and z",
                                sim::Ooze::most_particles));
  }
}

}  // namespace

sim::Edit read_edit(const v1::ClientMessage& message, const sim::World& world) try {
  if (message.has_focus()) throw Refused(v1::Refusal::REASON_FORBIDDEN, "only the server itself sets the focus");
  if (message.has_spawn_ooze() || message.has_steer_ooze()) check_ooze(proto::read_edit(message), world);
  if (message.has_set()) check_cells(message.set(), limits::cells_per_set, world);
  if (message.has_ignite()) check_box(message.ignite().box(), world);
  if (message.has_explode()) check_explosion(message.explode(), world);
  if (message.has_fill()) {
    check_box(message.fill().box(), world);
    check_material(message.fill().material(), world);
  }
  return proto::read_edit(message);
} catch (const proto::Malformed& fault) {
  throw Refused(v1::Refusal::REASON_OUT_OF_RANGE, fault.what());
}

sim::Place read_what_if(const v1::SetCells& cells, const sim::World& world) try {
  check_cells(cells, limits::cells_per_what_if, world);
  return proto::read_cells(cells);
} catch (const proto::Malformed& fault) {
  throw Refused(v1::Refusal::REASON_OUT_OF_RANGE, fault.what());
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

Subscription read_subscription(const v1::ClientMessage& message, const sim::World& world, const Limits& limits) {
  const v1::Subscribe& given = message.subscribe();
  Subscription subscription{.number = message.number()};
  for (const v1::KnownChunk& known : given.known()) {
    check_channel(known.channel());
    subscription.known[known.channel()].push_back({proto::read_chunk(known.chunk()), known.checksum()});
  }
  const sim::Box inside = given.has_region() ? proto::read_box(given.region()).clipped(world.bounds()) : nowhere;
  if (inside.empty()) return subscription;
  require_at_most(inside.chunk_count(), limits.chunks_per_region, "chunks");
  subscription.region = sim::Box::of(sim::chunk_of(inside.low)).joined(sim::Box::of(sim::chunk_of(inside.high)));
  subscription.wants = {true, given.stress(), given.heat(), given.quantity()};
  return subscription;
}

std::vector<sim::ChunkPos> read_resend(const v1::Resend& resend, const sim::World& world) {
  check_channel(resend.channel());
  require_at_most(resend.chunks_size(), limits::chunks_per_resend, "chunks");
  std::vector<sim::ChunkPos> chunks;
  for (const v1::Position& pos : resend.chunks()) {
    if (!world.bounds().reaches(chunks.emplace_back(proto::read_chunk(pos)))) {
      throw Refused(v1::Refusal::REASON_OUTSIDE_WORLD, "that chunk is outside the world");
    }
  }
  return chunks;
}

}  // namespace cairn::server
