#include "server/admission/permissions.hpp"

#include <spdlog/fmt/fmt.h>

#include "proto/edits.hpp"
#include "proto/geometry.hpp"
#include "server/access/claims.hpp"
#include "server/refused.hpp"

namespace cairn::server {

Permissions::Permissions(const sim::Scene& scene, const Limits& limits)
    : limits_(limits), reach_(scene.players.avatars.reach), protected_regions_(scene.players.protected_regions) {
  for (const sim::MaterialId id : scene.materials.ids()) {
    const sim::Material& material = scene.materials[id];
    const bool special = material.anchor || material.emits != sim::air || material.drains || material.power > 0;
    restricted_[id] = special && std::ranges::count(scene.players.may_edit, id) == 0;
    breakable_[id] = restricted_[id] && !material.anchor;
    flammable_[id] = restricted_[id] && material.flammability > 0;
  }
}

void Permissions::describe(const Peer& peer, v1::Welcome* welcome) const {
  const v1::Role role = peer.role;
  const Limits& own = peer.limits_in(limits_);
  welcome->set_role(role);
  for (v1::Material& material : *welcome->mutable_materials()) material.set_restricted(restricted_[material.id()]);
  for (const sim::Box& region : protected_regions_) proto::write(region, welcome->add_protected_regions());
  v1::Limits* told = welcome->mutable_limits();
  told->set_edits_per_second(role == v1::ROLE_OPERATOR ? 0 : own.edits_per_second);
  told->set_cells_per_edit(role == v1::ROLE_OPERATOR ? limits::cells_per_edit : own.cells_per_edit);
  told->set_reach(role == v1::ROLE_OPERATOR ? 0 : reach_);
  told->set_chunks_per_region(own.chunks_per_region);
  told->set_message_bytes(own.message_kib << 10);
  told->set_idle_seconds(own.idle_seconds);
}

void Permissions::require_role(const Request& request, v1::Role needed) const {
  Peer& peer = *request.from;
  if (peer.role < needed) {
    throw Refused(v1::Refusal::REASON_FORBIDDEN, "that needs the role " + name_of(needed));
  }
  if (peer.role == v1::ROLE_OPERATOR || !(proto::is_edit(request.message) || request.message.has_game())) return;
  const int rate = peer.limits_in(limits_).edits_per_second;
  if (!peer.standing.quota->edit_rate.take_one(rate, request.arrived))
    throw Refused(v1::Refusal::REASON_TOO_FAST, "over " + std::to_string(rate) + " edits a second");
}

void Permissions::require_size(const Request& request, const sim::Edit& edit) const {
  if (request.from->role != v1::ROLE_OPERATOR)
    require_at_most(sim::size_of(edit), request.from->limits_in(limits_).cells_per_edit, "cells");
}

void Permissions::require_within_reach(const Peer& from, const sim::Edit& edit, const sim::Engine& simulation) const {
  const auto* push = std::get_if<sim::Push>(&edit);
  std::vector<sim::Box> boxes = reach_of(edit);
  if (reach_ == 0 || (boxes.empty() && push == nullptr)) return;
  const sim::Avatar* avatar = simulation.avatar(from.standing.avatar);
  if (avatar == nullptr)
    throw Refused(v1::Refusal::REASON_NO_AVATAR, "in this world, a player edits only near its avatar");
  const sim::Point eyes = avatar->walker.position + sim::Point{0, sim::Walker::eyes, 0};
  if (const auto* blast = std::get_if<sim::Explode>(&edit)) boxes = {{blast->centre, blast->centre}};
  if (const auto* ooze = std::get_if<sim::SpawnOoze>(&edit)) boxes = {{ooze->head, ooze->head}};
  if (push != nullptr) {
    for (const sim::ObjectReport& object : simulation.objects()) {
      if (const auto* body = std::get_if<sim::BodyReport>(&object); body != nullptr && body->id == push->body)
        boxes = {sim::Box::around(body->place().clamp(eyes.holder()), 0)};
    }
  }
  // To the nearest point of the furthest cell, along one axis.
  const auto gap = [](std::int64_t at, int low, int high) {
    return std::max({std::int64_t{0}, high * sim::Point::cell - at, at - (low + 1) * sim::Point::cell});
  };
  for (const auto& [low, high] : boxes) {
    const sim::Point way{gap(eyes.x, low.x, high.x), gap(eyes.y, low.y, high.y), gap(eyes.z, low.z, high.z)};
    if (way.in_cells().length() > reach_)
      throw Refused(v1::Refusal::REASON_OUT_OF_REACH,
                    fmt::format("that is over {} cells from the avatar's eyes", reach_));
  }
}

bool Permissions::places_restricted(const sim::Edit& edit) const {
  return places_any(edit, [&](sim::MaterialId id) { return restricted_[id]; });
}

const Permissions::MaterialSet& Permissions::at_risk_from(const sim::Edit& edit) const {
  // None of these moves an anchor.
  if (std::holds_alternative<sim::Explode>(edit) || std::holds_alternative<sim::Loosen>(edit) ||
      std::holds_alternative<sim::Launch>(edit))
    return breakable_;
  return std::holds_alternative<sim::Ignite>(edit) ? flammable_ : restricted_;
}

void Permissions::require_allowed(const Request& request, const sim::Edit& edit, const sim::Engine& simulation,
                                  std::span<const sim::Edit> earlier) const {
  if (request.from->role == v1::ROLE_OPERATOR) return;
  const auto refuse = [](const std::string& what) {
    throw Refused(v1::Refusal::REASON_PROTECTED, "only operators may " + what);
  };
  const auto* removal = std::get_if<sim::RemoveAvatar>(&edit);
  if (removal != nullptr && removal->avatar != request.from->standing.avatar)
    throw Refused(v1::Refusal::REASON_FORBIDDEN, "that avatar is not this client's");
  const auto* push = std::get_if<sim::Push>(&edit);
  const sim::Avatar* avatar = simulation.avatar(request.from->standing.avatar);
  if (push != nullptr && push->body != 0 && avatar != nullptr && push->body == avatar->support.body &&
      push->impulse.y > 0)
    throw Refused(v1::Refusal::REASON_FORBIDDEN, "a player cannot lift the body that it stands on");
  require_within_reach(*request.from, edit, simulation);
  if (places_restricted(edit)) refuse("place that material");
  const std::vector<sim::Box> reach = reach_of(edit);
  if (reach.empty()) return;
  const sim::Box hull = hull_of(reach);
  const auto meets = [&](const sim::Box& region) {
    return hull.overlaps(region) &&
           std::ranges::any_of(reach, [&](const sim::Box& box) { return box.overlaps(region); });
  };
  if (std::ranges::any_of(protected_regions_, meets)) refuse("edit a protected region");

  const MaterialSet& at_risk = at_risk_from(edit);
  sim::WorldReader cells(simulation.world());
  for (const sim::Box& box : reach) {
    box.for_each_cell([&](sim::CellPos pos) {
      if (const sim::MaterialId id = cells.material(pos); at_risk[id]) {
        refuse("remove " + simulation.world().materials().name(id));
      }
    });
  }
  const auto require_clear_of = [&](const sim::Edit& other) {
    if (places_restricted(other) && meets(hull_of(reach_of(other)))) refuse("remove what is being placed there");
  };
  std::ranges::for_each(earlier, require_clear_of);
  for (const sim::TimedEdit& timed : simulation.scheduled()) {
    if (timed.tick > simulation.tick() + 1) break;
    require_clear_of(timed.edit);
  }
}

}  // namespace cairn::server
