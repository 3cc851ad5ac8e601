#pragma once

#include "sim/avatars/avatars.hpp"
#include "sim/scene.hpp"
#include "sim/structure/equilibrium/equilibrium.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim {

struct Phase {
  std::string_view name;  ///< For timings, and of what it saves.
  const char* cause;      ///< In the ledger, of whatever it makes or destroys.
  std::unique_ptr<System> system;
  std::string_view awake_as = name;  ///< In reports of what keeps a world from rest.
  Trail trail = Trail::none;
};

struct Systems {
  std::vector<Phase> phases;
  std::unique_ptr<Currents> currents;  ///< It only reads.
  Blame& blame;
  Avatars& avatars;
};

/// Throws std::invalid_argument if the scene's rules or reactions make no sense.
Systems make_systems(const Scene& scene, const World& world, ObjectTable& objects, Structure& structure,
                     Equilibrium& equilibrium);

}  // namespace cairn::sim
