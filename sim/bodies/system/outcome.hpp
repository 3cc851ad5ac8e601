#pragma once

#include "sim/bodies/cells/floating.hpp"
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

/// Adds to the last three: the loads of its blows, the bodies that are yet to be added, and those that now rest afloat.
void write_outcome(const Tick& tick, Outcome& outcome, Impacts& impacts, std::vector<Body>& born,
                   std::vector<ObjectId>& resting);

}  // namespace cairn::sim::rigid
