#pragma once

#include <vector>

#include "sim/rules/layer_index.hpp"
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

  std::vector<MaterialId> emitters_;
  LayerIndex springs_;
  WakeList awake_;
};

}  // namespace cairn::sim
