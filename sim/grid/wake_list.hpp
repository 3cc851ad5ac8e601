#pragma once

#include <span>
#include <vector>

#include "core/masks.hpp"

namespace cairn::sim {

/// Calls `visit(chunk, layers)`, from the bottom, for the layers that are within `reach` above or below these.
template <class Visit>
void for_each_within_height(const ChunkLayers& middle, int reach, Visit visit) {
  const auto [x, y, z] = middle.chunk;
  LayerMask own = middle.layers, below = 0, above = 0;
  for (int step = 1; step <= reach; ++step) {
    own |= middle.layers << step | middle.layers >> step;
    below |= middle.layers << (chunk_edge - step);
    above |= middle.layers >> (chunk_edge - step);
  }
  visit(ChunkPos{x, y - 1, z}, below);
  visit(middle.chunk, own);
  visit(ChunkPos{x, y + 1, z}, above);
}

/// The layers in which a system has work. Whatever is not in it sleeps.
class WakeList {
 public:
  void add(ChunkPos chunk, LayerMask layers) {
    if (layers == 0) return;
    if (entries_.empty() || entries_.back().chunk != chunk) entries_.push_back({chunk});
    entries_.back().layers |= layers;
  }
  void add(std::span<const ChunkLayers> more) { entries_.insert(entries_.end(), more.begin(), more.end()); }
  /// Also wakes the layer under each one.
  void add_with_below(ChunkPos chunk, LayerMask layers) {
    add(chunk, layers | layers >> 1);
    add({chunk.x, chunk.y - 1, chunk.z}, layers << chunk_last);
  }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] const std::vector<ChunkLayers>& entries() const { return entries_; }
  void list_chunks(std::vector<ChunkPos>& chunks) const {
    for (const ChunkLayers& entry : entries_) chunks.push_back(entry.chunk);
  }

  void list_columns(std::vector<ColumnPos>& columns) const {
    for (const ChunkLayers& entry : entries_) columns.push_back(entry.chunk.column());
  }
  /// Empties the list. Each chunk comes once, in order. With a reach, so do those in the columns around it.
  std::vector<ChunkLayers> take(int reach = 0);

 private:
  std::vector<ChunkLayers> entries_;
};

inline void sort_and_merge(std::vector<ChunkPos>& chunks) {
  std::ranges::sort(chunks);
  chunks.erase(std::unique(chunks.begin(), chunks.end()), chunks.end());
}

/// In order, each once.
std::vector<ColumnPos> distinct(const std::vector<ColumnPos>& columns);

}  // namespace cairn::sim
