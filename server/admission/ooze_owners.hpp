#pragma once

#include <map>

#include "server/net/inbox.hpp"
#include "server/players/roster.hpp"

namespace cairn::server {

/// Who may steer which ooze. One belongs to the player who spawned it or first steered it. Once a guest has left,
/// anyone may take its oozes, and until someone does they count against all guests from that address. Operators may
/// steer any.
class OozeOwners {
 public:
  static constexpr std::size_t most_per_player = 4;

  OozeOwners(const formats::PlayerRecords& saved, Roster& roster);

  /// Throws Refused. An edit that is admitted must be applied in the next tick.
  void admit(const std::shared_ptr<Peer>& from, const sim::Edit& edit, const sim::Engine& simulation);
  /// Call for each of a tick's edits once it has run, with what that made.
  void settle(const std::shared_ptr<Peer>& from, const sim::Edit& edit, sim::ObjectId spawned);

 private:
  struct Owner {
    sim::Author player = 0;
    std::shared_ptr<Peer> guest{};  ///< Null for a subject.

    static Owner of(const std::shared_ptr<Peer>& peer) {
      return {peer->standing.player, peer->subject.empty() ? peer : nullptr};
    }
    [[nodiscard]] bool has_left() const { return guest && guest->closed(); }
  };

  void give(sim::ObjectId ooze, const std::shared_ptr<Peer>& to);
  /// Those of its own, and if `is_spawning` those left behind from its address too, must leave room for one more.
  void require_room(const std::shared_ptr<Peer>& from, bool is_spawning) const;

  Roster& roster_;
  std::map<sim::ObjectId, Owner> owners_;
  std::vector<Owner> spawning_;  ///< Once for each ooze that is on its way.
};

}  // namespace cairn::server
