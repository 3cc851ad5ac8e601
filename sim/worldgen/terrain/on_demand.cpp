#include "sim/worldgen/terrain/on_demand.hpp"

#include <stdexcept>

#include "sim/worldgen/terrain/terrain.hpp"

namespace cairn::sim {
namespace {

bool stands_as_built_in(const Material& given, const Material& built_in) {
  return given.kind == built_in.kind && given.weight == built_in.weight && given.anchor == built_in.anchor &&
         given.bond >= built_in.bond && given.bearing >= built_in.bearing;
}

bool is_inert(const Material& material) {
  return material.heat == 0 && material.hotter.point >= 0 && material.colder.point <= 0 && material.ignition >= 0 &&
         material.emits == air && !material.drains && material.power == 0 && material.roll == 0;
}

void require_at_rest(const Scene& scene, const std::bitset<256>& used) {
  const auto refuse = [&](const std::string& cause) {
    throw std::invalid_argument("terrain that is made on demand must stand and be at rest, but " + cause);
  };
  const auto name = [&](MaterialId id) { return "'" + scene.materials.name(id) + "'"; };
  if (std::ranges::any_of(scene.edges, [](const Edge& edge) { return edge.kind != Edge::Kind::wall; }))
    refuse("the world's edges are not walls");
  const Materials built_in;
  for (const std::string_view material : Terrain::material_names) {
    const MaterialId id = scene.materials.id(material);
    if (!stands_as_built_in(scene.materials[id], built_in[built_in.id(material)]))
      refuse(name(id) + " is weaker than the built-in one, or has another kind, weight or anchoring");
    if (!is_inert(scene.materials[id])) refuse(name(id) + " does not stay as it is at the ambient temperature");
  }
  for (const auto& [between, into, chance] : scene.reactions) {
    if (used[between[0]] && used[between[1]] && chance > 0 && between != into)
      refuse(name(between[0]) + " reacts with " + name(between[1]));
  }
  for (const auto& carrier : scene.rules.quantity.carriers) {
    if (used[carrier.material] && carrier.held_at.value_or(0) > 0)
      refuse(name(carrier.material) + " is a source of the quantity");
  }
  for (const CellRule& rule : scene.rules.rules) {
    if (rule.can_start_among(used)) refuse("a rule could change its " + name(rule.from));
  }
}

}  // namespace

std::bitset<256> on_demand_materials(const Scene& scene) {
  if (!scene.terrain || !scene.terrain->on_demand) return {};
  return Terrain(*scene.terrain, scene.bounds, scene.materials).materials();
}

std::shared_ptr<const Generator> generator_of(const Scene& scene) {
  if (!scene.terrain || !scene.terrain->on_demand) return nullptr;
  auto terrain = std::make_shared<Terrain>(*scene.terrain, scene.bounds, scene.materials);
  require_at_rest(scene, terrain->materials());
  return terrain;
}

}  // namespace cairn::sim
