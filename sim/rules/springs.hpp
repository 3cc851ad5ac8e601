#pragma once

#include <map>
#include <vector>

#include "sim/tick.hpp"

namespace cairn::sim {

/// Keeps the free cells next to each spring full of what it emits.
class Springs {
 public:
  explicit Springs(const Materials& materials);

  void notice(const Tick& tick, const Changes& changes);
  void step(const Tick& tick);
  [[nodiscard]] bool at_rest() const { return awake_.empty(); }

 private:
  void find_springs(const Tick& tick, ChunkPos chunk, LayerMask layers);
  void wake(ChunkPos chunk, LayerMask layers);

  std::vector<MaterialId> emitters_;
  std::map<ChunkPos, LayerMask> layers_with_springs_;
  WakeList awake_;
};

}  // namespace cairn::sim
