#pragma once

#include "sim/bodies/contact/smashing.hpp"

namespace cairn::sim::rigid {

/// The work on such a body is shared among all threads.
inline bool is_large(const Mover& mover) { return mover.body->size() >= 1 << 15; }

/// Bodies that may touch one another within a tick, and no others.
struct Island {
  std::vector<std::size_t> members;                            ///< In order.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;  ///< As places among the members.
};

std::vector<Island> find_islands(std::span<const Body* const> bodies, double gravity, Workers& workers);

/// All that a body may reach within a tick, if nothing that it meets is faster than this.
Box reach_of(const Body& body, double speed, double gravity);

/// Moves an island's bodies by a tick. It writes to the movers and their bodies' motions alone. Afterwards `pairs`
/// holds those that pressed on each other. With `workers`, it shares its work.
void move_island(std::span<Mover> movers, Island& island, const World& world, const Protection& protection,
                 Workers* workers);

}  // namespace cairn::sim::rigid
