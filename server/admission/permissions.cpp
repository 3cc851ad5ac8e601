#include "server/admission/permissions.hpp"

#include "proto/edits.hpp"
#include "proto/geometry.hpp"
#include "server/access/tokens.hpp"
#include "server/refused.hpp"

namespace cairn::server {

Permissions::Permissions(const sim::Scene& scene, const Limits& limits)
    : limits_(limits), protected_regions_(scene.players.protected_regions) {
  for (const sim::MaterialId id : scene.materials.ids()) {
    const sim::Material& material = scene.materials[id];
    const bool special = material.anchor || material.emits != sim::air || material.drains || material.power > 0;
    restricted_[id] = special && std::ranges::count(scene.players.may_edit, id) == 0;
    breakable_[id] = restricted_[id] && !material.anchor;
    flammable_[id] = restricted_[id] && material.flammability > 0;
  }
}

void Permissions::describe(v1::Role role, v1::Welcome* welcome) const {
  welcome->set_role(role);
  for (v1::Material& material : *welcome->mutable_materials()) material.set_restricted(restricted_[material.id()]);
  for (const sim::Box& region : protected_regions_) proto::write(region, welcome->add_protected_regions());
  v1::Limits* told = welcome->mutable_limits();
  told->set_edits_per_second(role == v1::ROLE_OPERATOR ? 0 : limits_.edits_per_second);
  told->set_cells_per_edit(role == v1::ROLE_OPERATOR ? limits::cells_per_edit : limits_.cells_per_edit);
  told->set_chunks_per_region(limits_.chunks_per_region);
  told->set_message_bytes(limits_.message_kib << 10);
  told->set_idle_seconds(limits_.idle_seconds);
}

void Permissions::require_role(const Request& request, v1::Role needed) const {
  Peer& peer = *request.from;
  if (peer.role < needed) {
    throw Refused(v1::Refusal::REASON_FORBIDDEN, "that needs the role " + name_of(needed));
  }
  if (peer.role == v1::ROLE_OPERATOR || !proto::is_edit(request.message)) return;
  if (!peer.standing.edit_rate.take_one(limits_.edits_per_second, request.arrived)) {
    throw Refused(v1::Refusal::REASON_TOO_FAST, "over " + std::to_string(limits_.edits_per_second) + " edits a second");
  }
}

void Permissions::require_size(const Request& request, const sim::Edit& edit) const {
  if (request.from->role != v1::ROLE_OPERATOR) require_at_most(sim::size_of(edit), limits_.cells_per_edit, "cells");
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
