#include "sim/worldgen/tiles/builtin_tiles.hpp"

namespace cairn::tiles {
namespace {

struct OpeningFacts {
  std::string_view edge;
  char code;   ///< In a tile's name.
  int rarity;  ///< Divides a tile's weight.
};

/// In the order of Opening.
constexpr std::array<OpeningFacts, 4> opening_facts{
    {{"wall", 'x', 1}, {"stream", 's', 3}, {"path", 'p', 1}, {"wide", 'w', 2}}};
/// Two bits for each side.
constexpr int side_combinations = 1 << 2 * side_count;

/// Each shape is kept at one turn, and the index makes the others.
bool is_first_of_its_turns(Path path) {
  return std::ranges::all_of(std::array{1, 2, 3}, [&](int turn) { return path.open <= path.turned(turn).open; });
}

void add_design(TileSet& set, GroundPlan plan, const StuffIds& ids) {
  for (int combination = 0; combination < side_combinations; ++combination) {
    Tile tile{std::string(plan.look->name).append("/").append(plan.design.name).append("/"),
              {static_cast<LandscapeId>(set.landscapes.size() - 1), {.stairs = plan.stairs}}};
    for (const int side : {north, east, south, west}) {
      const int opening = combination >> 2 * side & 3;
      plan.sides[side] = static_cast<Opening>(opening);
      if (plan.sides[side] >= Opening::path) tile.key.path.open |= 1 << side;
      tile.key.edges[side] = set.edge_named(opening_facts[opening].edge);
      tile.name += opening_facts[opening].code;
      tile.weight /= opening_facts[opening].rarity;
    }
    if (plan.stairs != Stairs::none) {
      // Stairs turn with the tile, so it takes a shape at all of its turns to have them climb every way.
      tile.key.edges[stair_face] = stairs_edge;
      tile.key.climbs = north;
    } else if (!is_first_of_its_turns(tile.key.path)) {
      continue;
    }
    tile.draw = [plan, ids](bool covered) { return draw_tile(plan, ids, covered); };
    set.add(std::move(tile));
  }
}

}  // namespace

void add_builtin_tiles(TileSet& set, const sim::Materials& materials) {
  StuffIds ids{};
  std::ranges::transform(stuff_names, ids.begin(), [&](std::string_view name) { return materials.id(name); });
  for (const Look& look : builtin_looks) {
    set.landscapes.push_back({std::string(look.name), look.letter});
    for (const Design& design : look.designs) add_design(set, {&look, design}, ids);
    add_design(set, {.look = &look, .design = {"up", draw_lantern}, .stairs = Stairs::up}, ids);
    add_design(set, {.look = &look, .design = {"down", draw_lantern}, .stairs = Stairs::down}, ids);
  }
}

}  // namespace cairn::tiles
