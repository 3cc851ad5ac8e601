#pragma once

#include "sim/oozes/ooze.hpp"
#include "sim/tick/tick.hpp"

namespace cairn::sim {

/// What one ooze does in a turn.
struct Crawl {
  struct Hop {
    std::optional<CellPos> from;  ///< Absent for a particle that has no cell yet.
    CellPos to;
    bool fatal;
  };

  std::vector<CellPos> kept{}, burnt{}, slime{};
  std::vector<Hop> hops{};
  std::optional<CellPos> head{};  ///< Absent if there is no place left for it.
  Box seen{};                     ///< Nothing outside of this played a part.
  bool restless = false;          ///< Something moved, or could in another tick.
};

/// It only reads, so oozes can plan side by side. `turn` rises by one with each of the ooze's turns.
Crawl plan_crawl(const Tick& tick, const Ooze& ooze, std::uint64_t turn);
/// Leaves out what another ooze has made impossible since the plan.
void carry_out_crawl(World& world, const Crawl& crawl, Ooze& ooze);

}  // namespace cairn::sim
