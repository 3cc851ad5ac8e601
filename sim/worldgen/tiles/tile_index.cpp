#include "sim/worldgen/tiles/tile_index.hpp"

#include <unordered_set>

namespace cairn::tiles {
namespace {

std::uint64_t packed(const Key& key) {
  std::uint64_t bits = key.landscape << 8 | static_cast<int>(key.path.stairs) << side_count | key.path.open;
  for (const EdgeId edge : key.edges) bits = bits << 8 | edge;
  return bits << 8 | (key.edges[stair_face] == any_edge ? side_count : key.climbs.value_or(side_count));
}

}  // namespace

void Candidates::add(Choice choice, std::uint32_t weight) {
  entries_.push_back({choice, weight, weight + (empty() ? 0 : entries_.back().weight_so_far)});
}

Choice Candidates::pick(std::uint64_t roll) const {
  const auto drawn = static_cast<std::uint32_t>(roll % entries_.back().weight_so_far);
  return std::ranges::upper_bound(entries_, drawn, {}, &Entry::weight_so_far)->choice;
}

TileIndex::TileIndex(const TileSet& set, const RoomMap& map) {
  std::unordered_set<std::uint64_t> in_map;
  for (const RoomPos pos : map.places()) in_map.insert(packed({map[pos].landscape, map[pos].path}));
  for (std::size_t id = 0; id < set.tiles().size(); ++id) {
    const Tile& tile = set.tiles()[id];
    for (int turn = 0; turn < tile.turns() && tile.weight > 0; ++turn) {
      const Choice choice{static_cast<std::uint16_t>(id), static_cast<std::uint8_t>(turn)};
      const Key key = set.key_of(choice);
      if (in_map.contains(packed({key.landscape, key.path}))) file(key, choice, tile.weight);
    }
  }
}

void TileIndex::file(const Key& key, Choice choice, int weight) {
  const int faces = key.path.leads(stair_face) ? face_count : side_count;
  for (int free_faces = 0; free_faces < 1 << faces; ++free_faces) {
    Key answered = key;
    for (int face = 0; face < faces; ++face) {
      if ((free_faces >> face & 1) != 0) answered.edges[face] = any_edge;
    }
    by_key_[packed(answered)].add(choice, weight);
  }
}

const Candidates& TileIndex::fitting(const Key& asked) const {
  const auto found = by_key_.find(packed(asked));
  return found == by_key_.end() ? none_ : found->second;
}

}  // namespace cairn::tiles
