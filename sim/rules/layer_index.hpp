#pragma once

#include <map>

#include "sim/world/masks.hpp"

namespace cairn::sim {

/// The layers that hold something rare, so that a rule about it costs nothing elsewhere.
class LayerIndex {
 public:
  void update(const ChunkLayers& searched, LayerMask found) {
    const auto entry = layers_.find(searched.chunk);
    const LayerMask now = found | (entry == layers_.end() ? 0 : entry->second & ~searched.layers);
    if (now != 0) {
      layers_[searched.chunk] = now;
    } else if (entry != layers_.end()) {
      layers_.erase(entry);
    }
  }

  /// Wakes each indexed layer that is, or shares a face with, a changed one.
  void wake_around(const ChunkLayers& change, WakeList& awake) const {
    if (layers_.empty()) return;
    const auto wake = [&](ChunkPos chunk, LayerMask layers) {
      if (const auto found = layers_.find(chunk); found != layers_.end()) awake.add(chunk, layers & found->second);
    };
    const auto [x, y, z] = change.chunk;
    wake(change.chunk, change.layers | change.layers << 1 | change.layers >> 1);
    wake({x, y - 1, z}, change.layers << chunk_last);
    wake({x, y + 1, z}, change.layers >> chunk_last);
    for (const CellPos side : sides) wake({x + side.x, y, z + side.z}, change.layers);
  }

 private:
  std::map<ChunkPos, LayerMask> layers_;
};

}  // namespace cairn::sim
