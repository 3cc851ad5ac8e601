#include "sim/grid/wake_list.hpp"

#include <functional>
#include <optional>
#include <utility>

namespace cairn::sim {
namespace {

/// Where entries fill much of the box around them, dealing them into a grid takes less time than sorting.
std::optional<std::vector<ChunkLayers>> merged_in_grid(const std::vector<ChunkLayers>& entries, int reach) {
  constexpr std::int64_t most_places_per_entry = 32;
  const auto place_of = [](const ChunkLayers& entry) { return CellPos{entry.chunk.x, entry.chunk.y, entry.chunk.z}; };
  Box hull{place_of(entries.front()), place_of(entries.front())};
  for (const ChunkLayers& entry : entries) hull = hull.joined({place_of(entry), place_of(entry)});
  hull = {hull.low - CellPos{reach, 0, reach}, hull.high + CellPos{reach, 0, reach}};
  if (hull.volume() > most_places_per_entry * std::ssize(entries)) return std::nullopt;

  const CellPos size = hull.size();
  std::vector<LayerMask> grid(hull.volume());
  for (const ChunkLayers& entry : entries) {
    const auto [x, y, z] = place_of(entry) - hull.low;
    for_each_column_around({x, z}, reach, [&, y = y](ColumnPos near) {
      grid[(std::int64_t{near.x} * size.z + near.z) * size.y + y] |= entry.layers;
    });
  }
  std::vector<ChunkLayers> merged;
  merged.reserve(std::min(entries.size(), grid.size()));
  auto layers = grid.begin();
  for (int x = hull.low.x; x <= hull.high.x; ++x) {
    for (int z = hull.low.z; z <= hull.high.z; ++z) {
      for (int y = hull.low.y; y <= hull.high.y; ++y, ++layers) {
        if (*layers != 0) merged.push_back({{x, y, z}, *layers});
      }
    }
  }
  return merged;
}

std::vector<ChunkLayers> merged_by_sorting(std::vector<ChunkLayers>& entries, int reach) {
  for (const ChunkLayers& entry : reach > 0 ? std::exchange(entries, {}) : std::vector<ChunkLayers>()) {
    for_each_column_around(entry.chunk.column(), reach, [&](ColumnPos near) {
      entries.push_back({{near.x, entry.chunk.y, near.z}, entry.layers});
    });
  }
  std::ranges::sort(entries, {}, &ChunkLayers::chunk);
  std::vector<ChunkLayers> merged;
  merged.reserve(entries.size());
  for (const ChunkLayers& entry : entries) {
    if (merged.empty() || merged.back().chunk != entry.chunk) merged.push_back({entry.chunk, 0});
    merged.back().layers |= entry.layers;
  }
  return merged;
}

}  // namespace

std::vector<ChunkLayers> WakeList::take(int reach) {
  if (reach > 0 ? empty()
                : std::ranges::adjacent_find(entries_, std::greater_equal{}, &ChunkLayers::chunk) == entries_.end())
    return std::exchange(entries_, {});
  std::optional<std::vector<ChunkLayers>> merged = merged_in_grid(entries_, reach);
  if (!merged) merged = merged_by_sorting(entries_, reach);
  entries_.clear();
  return std::move(*merged);
}

std::vector<ColumnPos> distinct(const std::vector<ColumnPos>& columns) {
  WakeList list;
  for (const ColumnPos column : columns) list.add({column.x, 0, column.z}, all_layers);
  std::vector<ColumnPos> ordered;
  ordered.reserve(columns.size());
  for (const ChunkLayers& entry : list.take()) ordered.push_back(entry.chunk.column());
  return ordered;
}

}  // namespace cairn::sim
