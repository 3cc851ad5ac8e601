#pragma once

#include <map>

#include "server/net/inbox.hpp"
#include "sim/engine/engine.hpp"

namespace cairn::server {

/// Who may steer which ooze. One belongs to the player who spawned it or first steered it, for as long as that player
/// is connected. After that anyone may take it, and until someone does it counts against all who come from that
/// address. Operators may steer any.
class OozeOwners {
 public:
  static constexpr std::size_t most_per_player = 4;

  /// Throws Refused. `waiting` are the edits admitted already for the same tick.
  void admit(const Request& request, const sim::Engine& simulation, std::span<const Request> waiting);
  void give(std::uint32_t ooze, const std::shared_ptr<Peer>& owner) { owners_[ooze] = owner; }

 private:
  std::map<std::uint32_t, std::shared_ptr<Peer>> owners_;
};

}  // namespace cairn::server
