#include "sim/rules/material_watch.hpp"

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
  const auto found = tick.workers.gather<LayerMask>(changed, 16, [&](const ChunkLayers& entry, auto& masks) {
    const Chunk& chunk = tick.world.chunk(entry.chunk);
    LayerMask& mask = masks.emplace_back();
    for_each_bit(entry.layers, [&](int y) {
      const auto is_here = [&](MaterialId id) {
        return tick.kernels.find(chunk.layer(material_plane, y), id, id).any();
      };
      if (std::ranges::any_of(sought(), is_here)) mask |= bit(y);
    });
  });
  for (std::size_t i = 0; i < changed.size(); ++i) {
    const auto [chunk, searched] = changed[i];
    if (const LayerMask now = found[i] | indexed({chunk, ~searched}); now != 0) {
      index_[chunk] = now;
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
    for (const ChunkLayers& entry : near) awake_.add(entry.chunk, indexed(entry));
  }
  return tick.world.focus().sift(awake_.take());
}

}  // namespace cairn::sim
