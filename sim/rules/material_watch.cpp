#include "sim/rules/material_watch.hpp"

#include <cstring>

namespace cairn::sim {

void MaterialWatch::notice(const World&, const Changes& changes) {
  sought_.notice(changes);
  if (sought().empty()) return;
  for (const ChunkChange& change : changes.chunks) changed_.add(change.chunk, change.layers());
}

LayerMask MaterialWatch::indexed(const ChunkLayers& layers) const {
  const auto found = index_.find(layers.chunk);
  return found == index_.end() ? 0 : found->second & layers.layers;
}

void MaterialWatch::list_awake(const World& world, std::vector<ChunkPos>& chunks) const {
  awake_.list_chunks(chunks);
  for (const ChunkLayers& near : with_neighbours(world, changed_.entries())) {
    if (indexed(near) != 0) chunks.push_back(near.chunk);
  }
}

void MaterialWatch::update_index(const Tick& tick, const std::vector<ChunkLayers>& changed) {
  const auto news = tick.workers.gather<ChunkLayers>(changed, 8, [&](const ChunkLayers& entry, auto& differing) {
    const Chunk& chunk = tick.world.chunk(entry.chunk);
    const LayerMask before = indexed({entry.chunk, all_layers});
    LayerMask now = before & ~entry.layers;
    for_each_bit(entry.layers, [&](int y) {
      const auto is_here = [&](MaterialId id) {
        return std::memchr(chunk.layer(material_plane, y), id, layer_cells) != nullptr;
      };
      if (std::ranges::any_of(sought(), is_here)) now |= bit(y);
    });
    if (now != before) differing.push_back({entry.chunk, now});
  });
  for (const auto [chunk, layers] : news) {
    if (layers != 0) {
      index_[chunk] = layers;
    } else {
      index_.erase(chunk);
    }
  }
}

std::vector<ChunkLayers> MaterialWatch::take_awake(const Tick& tick, int reach) {
  std::vector<ChunkLayers> near = changed_.take();
  update_index(tick, near);
  if (!index_.empty()) {
    for (int i = 0; i < reach; ++i) near = with_neighbours(tick.world, near);
    tick.workers.visit_all(near, 256, [&](ChunkLayers& entry) { entry.layers = indexed(entry); });
    for (const ChunkLayers& entry : near) awake_.add(entry.chunk, entry.layers);
  }
  return tick.world.focus().sift(awake_.take());
}

}  // namespace cairn::sim
