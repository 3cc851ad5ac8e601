#include "sim/worldgen/tiles/tile_set.hpp"

namespace cairn::tiles {

Key Key::turned(int turn) const {
  Key key = *this;
  key.path = path.turned(turn);
  for (int side = 0; side < side_count; ++side) key.edges[turned_side(side, turn)] = edges[side];
  if (climbs) key.climbs = turned_side(*climbs, turn);
  return key;
}

void Key::meet(int face, const Key& other) {
  edges[face] = other.edges[facing(face)];
  if (face == stair_face) climbs = other.climbs;
}

bool Key::suits(const Key& asked) const {
  for (int face = 0; face < face_count; ++face) {
    if (asked.edges[face] != any_edge && asked.edges[face] != edges[face]) return false;
  }
  return path == asked.path && (asked.edges[stair_face] == any_edge || climbs == asked.climbs);
}

EdgeId TileSet::edge_named(std::string_view name) {
  const auto id = static_cast<EdgeId>(std::ranges::find(edge_names_, name) - edge_names_.begin());
  if (id == edge_names_.size()) edge_names_.emplace_back(name);
  return id;
}

void TileSet::add(Tile tile) {
  if (!by_name_.emplace(tile.name, tiles_.size()).second) {
    throw TileError("another tile is named '" + tile.name + "' already");
  }
  tiles_.push_back(std::move(tile));
}

std::vector<std::uint16_t> TileSet::named(const std::string& name) const {
  if (const auto exact = by_name_.find(name); exact != by_name_.end()) return {exact->second};
  const std::string prefix = name + '/';
  std::vector<std::uint16_t> family;
  for (auto at = by_name_.lower_bound(prefix); at != by_name_.end() && at->first.starts_with(prefix); ++at) {
    family.push_back(at->second);
  }
  return family;
}

std::string TileSet::describe(const Key& key) const {
  std::string open, edges;
  const auto list = [](std::string& text, std::string_view item) -> std::string& {
    return text.append(text.empty() ? "" : ", ").append(item);
  };
  for (const int side : {north, east, south, west}) {
    if (key.path.leads(side)) list(open, side_names[side]);
    list(edges, side_names[side]).append(" = ").append(edge_names_[key.edges[side]]);
  }
  std::string path = "path " + std::string(key.path.shape()) + (open.empty() ? "" : " (open " + open + ")");
  if (key.path.leads(stair_face)) {
    path.append(" with stairs ").append(stair_names[static_cast<int>(key.path.stairs)]);
    list(edges, "stairs = ").append(edge_names_[key.edges[stair_face]]);
    if (key.climbs) edges.append(" that climb ").append(side_names[*key.climbs]);
  }
  return path + ", edges " + edges;
}

}  // namespace cairn::tiles
