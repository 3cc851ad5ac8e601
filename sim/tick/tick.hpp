#pragma once

#include <cstdint>

#include "core/events.hpp"
#include "sim/kernels/kernels.hpp"
#include "sim/materials/chance.hpp"
#include "sim/parallel/workers.hpp"
#include "sim/world/world.hpp"

namespace cairn::sim {

class Oozes;

/// What a phase of a tick works with.
struct Tick {
  std::uint64_t number;
  std::uint64_t seed;
  World& world;
  Workers& workers;
  const Kernels& kernels;
  std::vector<Event>& events;
  Oozes* oozes = nullptr;  ///< For the edits that need them.

  [[nodiscard]] Chance chance(Chance::Use use) const { return {seed, number, use}; }
};

}  // namespace cairn::sim
