#include "server/requests/edits.hpp"

#include <spdlog/fmt/fmt.h>

#include "proto/edits.hpp"
#include "proto/geometry.hpp"
#include "server/requests/checks.hpp"

namespace cairn::server::handlers {
namespace {

void check_box(const v1::Box& given, const sim::World& world) {
  const sim::Box box = proto::read_box(given);
  require_inside(box, world);
  require_at_most(box.volume(), limits::cells_per_edit, "cells");
  require_at_most(box.chunk_count(), limits::chunks_per_edit, "chunks");
}

void check_set(const v1::ClientMessage& message, const sim::World& world) {
  check_cells(message.set(), limits::cells_per_set, world);
}

void check_fill(const v1::ClientMessage& message, const sim::World& world) {
  check_box(message.fill().box(), world);
  check_material(message.fill().material(), world);
}

void check_ignite(const v1::ClientMessage& message, const sim::World& world) {
  check_box(message.ignite().box(), world);
}

/// The engine's own check, with a word on what it wants.
void require_no_fault(const v1::ClientMessage& message, const sim::World& world, const char* material,
                      const std::string& range) {
  switch (check(proto::read_edit(message), world.bounds(), world.materials())) {
    case sim::EditFault::none:
      return;
    case sim::EditFault::outside_world:
      throw Refused(v1::Refusal::REASON_OUTSIDE_WORLD, "that is outside the world");
    case sim::EditFault::unknown_material:
      throw Refused(v1::Refusal::REASON_UNKNOWN_MATERIAL, material);
    case sim::EditFault::out_of_range:
      throw Refused(v1::Refusal::REASON_OUT_OF_RANGE, range);
  }
}

void check_any(const v1::ClientMessage& message, const sim::World& world) {
  require_no_fault(message, world, "it cannot use that material", "a number in it is out of range");
}

void check_explosion(const v1::ClientMessage& message, const sim::World& world) {
  read_position(message.explode().centre(), world);
  require_no_fault(message, world, "",
                   fmt::format("a radius is from 1 to {}, and a force from 1 to {}", sim::Explode::widest_radius,
                               sim::Explode::greatest_force));
}

void check_ooze(const v1::ClientMessage& message, const sim::World& world) {
  require_no_fault(message, world, "oozes cannot be made of that material",
                   fmt::format("an ooze has 1 to {} particles, and a heading of -1, 0 or 1 along x and z",
                               sim::SpawnOoze::most_particles));
}

std::string limits_of_throws() {
  return fmt::format("a velocity is at most {} cells a second, and a spin {} radians", sim::BodyReport::top_speed,
                     sim::BodyReport::top_spin);
}

void check_loosen(const v1::ClientMessage& message, const sim::World& world) {
  check_box(message.loosen().box(), world);
  require_no_fault(message, world, "", limits_of_throws());
}

void check_launch(const v1::ClientMessage& message, const sim::World& world) {
  check_box(message.launch().box(), world);
  check_material(message.launch().material(), world);
  require_no_fault(message, world, "a body is of a powder, or of a solid that is no anchor",
                   fmt::format("a body is at most {} cells each way, {}", sim::BodyShape::widest, limits_of_throws()));
}

void check_move_body(const v1::ClientMessage& message, const sim::World& world) {
  require_no_fault(message, world, "", limits_of_throws());
}

void refuse_as_servers_own(const v1::ClientMessage&, const sim::World&) {
  throw Refused(v1::Refusal::REASON_FORBIDDEN, "only the server itself makes that edit");
}

void refuse_long_input(const v1::ClientMessage&, const sim::World&) {
  throw Refused(v1::Refusal::REASON_TOO_LARGE,
                fmt::format("an input is at most {} bytes", limits::small_request_bytes));
}

Price check_edit_of_avatar(const v1::ClientMessage& message, const Context& context) {
  require_no_fault(message, context.source.world(), "",
                   fmt::format("a velocity is at most {} cells a second", sim::BodyReport::top_speed));
  if (context.source.simulation()->avatar(message.remove_avatar().avatar() | message.move_avatar().avatar()) == nullptr)
    throw Refused(v1::Refusal::REASON_NO_AVATAR, "there is no such avatar");
  return {};
}

v1::ServerMessage acknowledge_avatar(const Request& request, const Context& context) {
  if (context.spawned == 0) throw Refused(v1::Refusal::REASON_FAILED, "the world has all the avatars that it may");
  v1::ServerMessage reply = acknowledge(request, context);
  reply.mutable_ack()->set_avatar(context.spawned);
  return reply;
}

v1::ServerMessage acknowledge_ooze(const Request& request, const Context& context) {
  if (context.spawned == 0)
    throw Refused(v1::Refusal::REASON_FAILED, "that cell is taken, or the world has all the oozes that it may");
  v1::ServerMessage reply = acknowledge(request, context);
  reply.mutable_ack()->set_ooze(context.spawned);
  return reply;
}

v1::ServerMessage acknowledge_body(const Request& request, const Context& context) {
  v1::ServerMessage reply = acknowledge(request, context);
  reply.mutable_ack()->set_body(context.spawned);
  return reply;
}

template <void (*Check)(const v1::ClientMessage&, const sim::World&)>
constexpr Handler edit(v1::Role role = v1::ROLE_PLAYER, decltype(Handler::answer) answer = acknowledge) {
  const auto check = [](const v1::ClientMessage& message, const Context& context) {
    Check(message, context.source.world());
    return Price{};
  };
  return {.role = role, .needs = Handler::Needs::physics, .check = check, .answer = answer};
}

}  // namespace

const Handler set = edit<check_set>();
const Handler fill = edit<check_fill>();
const Handler ignite = edit<check_ignite>();
const Handler explode = edit<check_explosion>();
const Handler spawn_ooze = edit<check_ooze>(v1::ROLE_PLAYER, acknowledge_ooze);
const Handler steer_ooze = edit<check_ooze>();
const Handler steer_all_oozes = edit<check_ooze>(v1::ROLE_OPERATOR);
const Handler loosen = edit<check_loosen>(v1::ROLE_PLAYER, acknowledge_body);
const Handler launch = edit<check_launch>(v1::ROLE_PLAYER, acknowledge_body);
const Handler move_body = edit<check_move_body>(v1::ROLE_OPERATOR, acknowledge_body);
const Handler servers_own = edit<refuse_as_servers_own>();
const Handler long_input = edit<refuse_long_input>();

Handler spawn_avatar(v1::Role role) { return edit<check_any>(role, acknowledge_avatar); }

Handler edit_of_avatar(v1::Role role) {
  return {.role = role, .needs = Handler::Needs::physics, .check = check_edit_of_avatar, .answer = acknowledge};
}

Handler any_edit(v1::Role role) { return edit<check_any>(role); }

}  // namespace cairn::server::handlers
