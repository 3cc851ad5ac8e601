#pragma once

#include "server/net/inbox.hpp"
#include "server/players/roster.hpp"

namespace cairn::server {

/// Which client steers which avatar, and their inputs until those are due. All that a client can do to its avatar is
/// to choose one input for each tick.
class Pilots {
 public:
  /// An edit that the server makes itself.
  struct Command {
    std::uint64_t client = 0;  ///< For whom, if for anyone.
    v1::ClientMessage message;
  };

  /// The avatars that a world is loaded with have no clients, and so they leave in its first tick.
  Pilots(std::span<const sim::ObjectReport> objects, const Roster& roster);

  /// Writes into a request what is not for a client to say.
  static void stamp(Request& request);
  /// `next_tick` is the next to run. Throws Refused.
  void hear(const Request& input, std::uint64_t next_tick);
  /// Steers the avatars for a tick, and removes those whose clients have left.
  std::vector<Command> take_due(std::uint64_t tick, const sim::Engine& simulation);
  /// Call for each of a tick's edits once it has run, with what that made.
  void settle(const std::shared_ptr<Peer>& from, const sim::Edit& edit, sim::ObjectId spawned);
  /// For an avatar that was spawned anew without its client's asking, and so has forgotten where it was going.
  /// Returns false if it has no client.
  bool repeat_input(sim::ObjectId avatar);

 private:
  struct Waiting {
    sim::Intent intent;
    std::uint64_t tick, number;
    int early;
  };
  struct Pilot {
    std::shared_ptr<Peer> client;
    bool is_guest = false;
    std::deque<Waiting> inputs{};
    std::optional<Waiting> last{};
  };

  /// Nothing, if none is due.
  static std::optional<Waiting> take_input(Pilot& pilot, std::uint64_t tick, const sim::Intent& current);

  std::map<sim::ObjectId, Pilot> pilots_;
};

}  // namespace cairn::server
