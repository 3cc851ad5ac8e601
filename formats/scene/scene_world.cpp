#include "formats/scene/scene_world.hpp"

#include "formats/scene/scene_materials.hpp"
#include "formats/text/limits.hpp"
#include "formats/text/text.hpp"

namespace cairn::formats {
namespace {

using sim::Box;
using sim::CellPos;
using sim::Edge;

constexpr auto world_keys =
    std::to_array<std::string_view>({"size", "origin", "seed", "edges", "collapse", "fire", "fire_speed", "wind",
                                     "ambient", "gravity", "settle", "rule_speed"});
/// In the order of sim::sides.
constexpr auto side_keys = std::to_array<std::string_view>({"east", "south", "west", "north"});
constexpr auto player_keys =
    std::to_array<std::string_view>({"may_edit", "protect", "spawn", "speed", "jump", "step", "weight", "reach"});
constexpr auto supply_keys = std::to_array<std::string_view>({"material", "top"});
constexpr std::array<std::pair<std::string_view, Edge::Kind>, 4> edge_kinds{{{"wall", Edge::Kind::wall},
                                                                             {"void", Edge::Kind::open},
                                                                             {"wrap", Edge::Kind::wrap},
                                                                             {"reflect", Edge::Kind::reflect}}};

Box read_bounds(const Field& world) {
  constexpr Box sizes{{1, 1, 1}, {sim::widest_world, sim::tallest_world, sim::widest_world}};
  const Field size = world.require("size");
  if (!sizes.contains(size.triple())) size.refuse("must be from " + to_text(sizes.low) + " to " + to_text(sizes.high));
  CellPos low;
  if (const auto origin = world.find("origin")) {
    low = origin->triple();
    if (!Box::around({}, sim::farthest_origin).contains(low)) {
      origin->refuse("must be within " + std::to_string(sim::farthest_origin) + " of zero on each axis");
    }
  }
  return {low, low + size.triple() - CellPos{1, 1, 1}};
}

sim::Climate read_climate(const Field& world) {
  sim::Climate climate;
  if (const auto ambient = world.find("ambient")) climate.ambient = ambient->number(sim::coldest, sim::hottest);
  if (const auto fire = world.find("fire")) climate.fire = fire->flag();
  if (const auto speed = world.find("fire_speed")) {
    climate.fire_speed = speed->number(sim::Climate::slowest_fire, sim::Climate::fastest_fire);
  }
  if (const auto gravity = world.find("gravity"))
    climate.gravity = gravity->number(sim::Climate::least_gravity, sim::Climate::most_gravity);
  return climate;
}

Edge read_edge(const Field& field, const sim::Scene& scene) {
  if (field.is_table()) {
    field.allow_only(supply_keys);
    Edge edge{Edge::Kind::open, named_material(field.require("material"), scene.materials)};
    if (const auto top = field.find("top"))
      edge.top = static_cast<int>(top->whole(scene.bounds.low.y, scene.bounds.high.y));
    return edge;
  }
  const std::string name = lower_case(field.text());
  for (const auto& [word, kind] : edge_kinds) {
    if (name == word) return {kind};
  }
  if (const auto material = scene.materials.find(name)) return {Edge::Kind::open, *material};
  std::vector<std::string_view> names;
  names.reserve(edge_kinds.size() + scene.materials.ids().size());
  for (const auto& kind : edge_kinds) names.push_back(kind.first);
  for (const sim::MaterialId id : scene.materials.ids()) names.emplace_back(scene.materials.name(id));
  field.refuse(in_quotes(field.text()) + " is not 'wall', 'void', 'wrap', 'reflect' or a material" +
               suggestion(name, names));
}

sim::Edges read_edges(const Field& field, const sim::Scene& scene) {
  sim::Edges edges;
  if (!field.is_table() || field.find("material")) {
    edges.fill(read_edge(field, scene));
  } else {
    field.allow_only(side_keys);
    for (std::size_t side = 0; side < edges.size(); ++side) {
      if (const auto given = field.find(side_keys[side])) edges[side] = read_edge(*given, scene);
    }
  }
  for (std::size_t side = 0; side < edges.size(); ++side) {
    if (edges[side].kind == Edge::Kind::wrap && edges[sim::opposite(side)].kind != Edge::Kind::wrap) {
      field.refuse(std::string(side_keys[side]) + " wraps, so " + std::string(side_keys[sim::opposite(side)]) +
                   " must wrap too");
    }
  }
  const bool supplies = std::ranges::any_of(edges, [](const Edge& edge) { return edge.material != sim::air; });
  const Box floor{scene.bounds.low, {scene.bounds.high.x, scene.bounds.low.y, scene.bounds.high.z}};
  if (supplies && (std::cmp_greater(floor.chunk_count(), most_columns) ||
                   std::cmp_greater(scene.bounds.chunk_count(), most_chunks))) {
    field.refuse("a material at the edge could fill the world, so that may have at most " +
                 std::to_string(most_chunks) + " chunks in " + std::to_string(most_columns) + " columns");
  }
  return edges;
}

void read_avatar_rules(const Field& players, const Box& bounds, sim::AvatarRules& rules) {
  using Rules = sim::AvatarRules;
  const auto read = [&](std::string_view key, double& value, double most) {
    if (const auto field = players.find(key)) value = field->number(0, most);
  };
  read("speed", rules.speed, Rules::fastest);
  read("jump", rules.jump, Rules::fastest);
  read("step", rules.step, Rules::highest_step);
  read("weight", rules.weight, Rules::heaviest);
  read("reach", rules.reach, Rules::longest_reach);
  if (const auto spawn = players.find("spawn")) rules.spawn = read_box_within(*spawn, bounds);
}

}  // namespace

void require_inside(const Box& bounds, const Box& box, const Field& field, const std::string& what) {
  if (bounds.contains(box)) return;
  field.refuse(what + " reaches outside the world, which runs from " + to_text(bounds.low) + " to " +
               to_text(bounds.high));
}

Box read_box_within(const Field& field, const Box& bounds) {
  const std::string expected = "two corners, as in [[0, 0, 0], [7, 3, 7]]";
  const std::vector<Field> corners = field.items(expected);
  if (corners.size() != 2) field.refuse("must be " + expected);
  const Box box = Box::between(corners[0].triple(), corners[1].triple());
  require_inside(bounds, box, field, "the box from " + to_text(box.low) + " to " + to_text(box.high));
  return box;
}

sim::PlayerRights read_players(const Field& players, const sim::Scene& scene) {
  players.allow_only(player_keys);
  sim::PlayerRights rights = scene.players;
  read_avatar_rules(players, scene.bounds, rights.avatars);
  if (const auto names = players.find("may_edit")) {
    rights.may_edit.clear();
    for (const Field& name : names->items("a list of materials")) {
      rights.may_edit.push_back(named_material(name, scene.materials));
    }
  }
  if (const auto boxes = players.find("protect")) {
    rights.protected_regions.clear();
    for (const Field& box : boxes->items("a list of boxes")) {
      if (rights.protected_regions.size() == sim::PlayerRights::most_regions) {
        box.refuse("at most " + std::to_string(sim::PlayerRights::most_regions) + " regions can be protected");
      }
      rights.protected_regions.push_back(read_box_within(box, scene.bounds));
    }
  }
  return rights;
}

sim::SetWind read_wind(const Field& field) {
  const std::string expected = "two numbers from -1 to 1, as in [x, z]";
  const std::vector<Field> parts = field.items(expected);
  if (parts.size() != 2) field.refuse("must be " + expected);
  return {sim::Wind::of(parts[0].number(-1, 1), parts[1].number(-1, 1))};
}

sim::Scene read_world(const Field& world, const std::optional<Field>& materials) {
  world.allow_only(world_keys);
  sim::Scene scene{.bounds = read_bounds(world)};
  const sim::Climate climate = read_climate(world);
  scene.materials = materials ? read_materials(*materials, sim::builtin_materials(), climate)
                              : sim::Materials(sim::builtin_materials(), climate);
  if (const auto seed = world.find("seed")) scene.seed = seed->whole(0, INT64_MAX);
  if (const auto collapse = world.find("collapse")) scene.collapse = collapse->flag();
  if (const auto edges = world.find("edges")) scene.edges = read_edges(*edges, scene);
  if (const auto settle = world.find("settle")) scene.settle = settle->whole(0, most_settling_ticks);
  if (const auto speed = world.find("rule_speed")) scene.rules.speed = speed->number(0, sim::RuleTable::fastest);
  if (const auto wind = world.find("wind")) scene.edits.emplace_back().edit = read_wind(*wind);
  return scene;
}

}  // namespace cairn::formats
