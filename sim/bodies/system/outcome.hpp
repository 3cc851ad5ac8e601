#pragma once

#include "sim/bodies/cells/floating.hpp"
#include "sim/bodies/cells/setting.hpp"
#include "sim/bodies/contact/island.hpp"
#include "sim/structure/graph/impacts.hpp"

namespace cairn::sim::rigid {

/// What a tick has done to an island, none of which is in the cells yet.
struct Outcome {
  struct Member {
    ObjectId id = 0;
    Buoyancy buoyancy{};
    bool is_wet = false;
    std::optional<std::vector<Body>> pieces{};  ///< If it was harmed.
  };

  Island island;
  std::vector<Mover> movers;
  std::vector<Member> members;
};

/// What the islands of a tick add to.
struct Sequel {
  Impacts& impacts;
  Setting& setting;
  std::vector<Body> born{};         ///< They are yet to be added.
  std::vector<ObjectId> resting{};  ///< Those that have come to rest afloat.
};

void write_outcome(const Tick& tick, Outcome& outcome, Sequel& sequel);

}  // namespace cairn::sim::rigid
