#pragma once

#include "sim/tick.hpp"

namespace cairn::sim {

/// Sets a cell alight if it can burn; otherwise returns it as it is.
Cell ignited(const Materials& materials, Cell cell);

/// Burning cells count down, light their neighbours by chance, give off smoke, and are put out by water.
/// All decide on the same state, and the writes are then applied in order of position.
class Fire {
 public:
  void notice(const World& world, const Changes& changes);
  void step(const Tick& tick);
  [[nodiscard]] bool at_rest() const { return awake_.empty(); }

 private:
  void wake_if_burning(const World& world, const ChunkLayers& candidates);

  WakeList awake_;
};

}  // namespace cairn::sim
