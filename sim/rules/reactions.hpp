#pragma once

#include <vector>

#include "sim/rules/layer_index.hpp"
#include "sim/tick.hpp"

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
class Reactions {
 public:
  /// Throws std::invalid_argument if the table is too long or names an unknown material.
  Reactions(std::vector<Reaction> table, const Materials& materials);

  void notice(const Changes& changes);
  void step(const Tick& tick);
  [[nodiscard]] bool at_rest() const { return awake_.empty() && changed_.empty(); }

 private:
  struct Outcome;
  void wake_around_changes(const Tick& tick);
  void react(const Tick& tick, const ChunkLayers& layers, Outcome& outcome) const;

  std::vector<Reaction> table_;
  std::bitset<256> unplaced_;
  std::vector<MaterialId> sought_;
  LayerIndex sought_layers_;
  WakeList changed_, awake_;
};

}  // namespace cairn::sim
