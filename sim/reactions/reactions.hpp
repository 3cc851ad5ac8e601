#pragma once

#include <vector>

#include "sim/scene/reaction.hpp"
#include "sim/tick/conflicts.hpp"
#include "sim/tick/material_watch.hpp"

namespace cairn::sim {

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
