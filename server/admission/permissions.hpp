#pragma once

#include <bitset>
#include <span>

#include "server/limits.hpp"
#include "server/net/inbox.hpp"
#include "sim/engine/engine.hpp"

namespace cairn::server {

/// What each role may do in one world. Each `require` throws Refused.
class Permissions {
 public:
  Permissions(const sim::Scene& scene, const Limits& limits);

  /// Adds what the client needs to know of this.
  void describe(const Peer& peer, v1::Welcome* welcome) const;
  void require_role(const Request& request, v1::Role needed) const;
  void require_size(const Request& request, const sim::Edit& edit) const;
  /// It reads the cells. `earlier` are the edits that will be applied before it in the same tick.
  void require_allowed(const Request& request, const sim::Edit& edit, const sim::Engine& simulation,
                       std::span<const sim::Edit> earlier) const;

 private:
  using MaterialSet = std::bitset<256>;

  void require_within_reach(const Peer& from, const sim::Edit& edit, const sim::Engine& simulation) const;
  [[nodiscard]] bool places_restricted(const sim::Edit& edit) const;
  /// The restricted materials that an edit would harm if it met them.
  [[nodiscard]] const MaterialSet& at_risk_from(const sim::Edit& edit) const;

  Limits limits_;
  double reach_;
  std::vector<sim::Box> protected_regions_;
  MaterialSet restricted_, breakable_, flammable_;
};

}  // namespace cairn::server
