#pragma once

#include "sim/materials/materials.hpp"

namespace cairn::sim {

/// Where two materials share a face, each may become another.
struct Reaction {
  static constexpr std::size_t most = 256;

  /// The world is searched for the first, so it should be the rarer. It cannot be air.
  std::array<MaterialId, 2> between{};
  std::array<MaterialId, 2> into{};
  Odds chance = certain;  ///< For each face, in each tick.
};

/// The materials must include the built-in ones.
std::vector<Reaction> builtin_reactions(const Materials& materials);

}  // namespace cairn::sim
