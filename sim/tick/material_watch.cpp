#include "sim/tick/material_watch.hpp"

#include <cstring>

namespace cairn::sim {

void MaterialWatch::notice(const World&, const Changes& changes) {
  sought_.notice(changes);
  if (sought().empty()) return;
  const bool seeks_solids_only = is_solid(sought().front());
  for (const ChunkChange& change : changes.chunks) {
    changed_.add(change.chunk, change.layers());
    stale_.add(change.chunk, seeks_solids_only ? change.solids : change.layers());
  }
}

void MaterialWatch::meet(const World& world, std::span<const ColumnPos> columns) {
  if (sought().empty()) return;
  for (const ChunkChange& each : as_if_changed(world.bounds(), columns).chunks) {
    if (!world.chunk(each.chunk).is_blank()) stale_.add(each.chunk, all_layers);
  }
}

void MaterialWatch::forget(const World& world, ColumnPos column, bool met_again) {
  if (!met_again) return;
  for (int y = chunk_index(world.bounds().low.y); !index_.empty() && y <= chunk_index(world.bounds().high.y); ++y)
    index_.erase({column.x, y, column.z});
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

void MaterialWatch::update_index(const Tick& tick) {
  const auto news = tick.workers.gather<ChunkLayers>(stale_.take(), 8, [&](const ChunkLayers& entry, auto& differing) {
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
  update_index(tick);
  if (!index_.empty()) {
    for (int i = 1; i < reach; ++i) near = with_neighbours(tick.world, near);
    const auto find_indexed = [&](const ChunkLayers& entry, std::vector<ChunkLayers>& found) {
      tick.world.borders().for_each_around(entry, [&](const ChunkLayers& around) {
        if (const LayerMask layers = indexed(around); layers != 0) found.push_back({around.chunk, layers});
      });
    };
    awake_.add(tick.workers.gather<ChunkLayers>(near, 64, find_indexed));
  }
  return tick.world.focus().sift(awake_.take());
}

}  // namespace cairn::sim
