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

  /// Throws Refused. An edit that is admitted must be applied in the next tick.
  void admit(const std::shared_ptr<Peer>& from, const sim::Edit& edit, const sim::Engine& simulation);
  /// Call for each of a tick's edits once it has run, with what that made.
  void settle(const std::shared_ptr<Peer>& from, const sim::Edit& edit, sim::ObjectId spawned);

 private:
  /// Those of its own, and if `is_spawning` those left behind from its address too, must leave room for one more.
  void require_room(const std::shared_ptr<Peer>& from, bool is_spawning) const;

  std::map<sim::ObjectId, std::shared_ptr<Peer>> owners_;
  std::vector<std::shared_ptr<Peer>> spawning_;  ///< Once for each ooze that is on its way.
};

}  // namespace cairn::server
