#pragma once

#include "tests/sim/site.hpp"

namespace cairn::sim {

inline TickResult edit_as(Engine& sim, Author author, const Edit& change) {
  const Terms terms{author};
  return sim.step({&change, 1}, {&terms, 1});
}

/// Returns once it has come down.
inline ObjectId spawn(Engine& sim, Vector3 at, Author player = 1) {
  const ObjectId id = edit(sim, SpawnAvatar{{}, player, at}).spawned.front();
  run(sim, 2);
  return id;
}

inline void steer(Engine& sim, ObjectId id, const Intent& intent) { edit(sim, SteerAvatar{{}, id, intent}); }
inline Vector3 place_of(const Engine& sim, ObjectId id) { return sim.avatar(id)->walker.position.in_cells(); }

inline std::vector<Event> events_in(Engine& sim, int ticks) {
  std::vector<Event> events;
  for (int i = 0; i < ticks; ++i) append(events, sim.step().events);
  return events;
}

}  // namespace cairn::sim
