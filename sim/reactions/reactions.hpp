#pragma once

#include <vector>

#include "sim/tick/conflicts.hpp"
#include "sim/tick/material_watch.hpp"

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

/// Runs a table of reactions. A cell takes part in at most one in a tick, and both cells change or neither does.
class Reactions final : public MaterialWatch {
 public:
  /// Throws std::invalid_argument if the table is too long or names an unknown material.
  Reactions(std::vector<Reaction> table, const World& world);
  void step(const Tick& tick) override;

 private:
  /// Returns the layers in which a reaction could happen.
  LayerMask react(const Tick& tick, const ChunkLayers& layers, std::vector<WritePair>& pairs) const;

  std::vector<Reaction> table_;
  /// Those from here on are turned round, since their first material lies beyond an edge, where no search finds it.
  std::size_t first_at_edge_;
};

}  // namespace cairn::sim
