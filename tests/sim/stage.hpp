#pragma once

#include "tests/sim/site.hpp"

namespace cairn::sim {

/// Builds a scene of the built-in materials and reactions, on a floor of bedrock.
class Stage {
 public:
  explicit Stage(CellPos size, const Climate& climate = {}, std::vector<MaterialSpec> specs = builtin_materials())
      : scene{.bounds = {{}, size - CellPos{1, 1, 1}}, .seed = 1, .materials = Materials(std::move(specs), climate)} {
    scene.reactions = builtin_reactions(scene.materials);
    box({}, {size.x - 1, 0, size.z - 1}, "bedrock");
  }

  Stage& add(const Edit& edit, std::uint64_t tick = 0) {
    scene.edits.push_back({tick, edit});
    return *this;
  }
  Stage& box(CellPos low, CellPos high, std::string_view name, std::uint64_t tick = 0) {
    return add(Fill{{low, high}, scene.materials.id(name)}, tick);
  }
  Stage& cell(CellPos pos, std::string_view name, std::uint64_t tick = 0) { return box(pos, pos, name, tick); }
  Stage& ignite(CellPos pos) { return add(Ignite{{pos, pos}}, 1); }
  [[nodiscard]] Launch launch(CellPos low, CellPos high, std::string_view name, Vector3 velocity = {},
                              Vector3 spin = {}) const {
    return {{low, high}, scene.materials.id(name), 0, velocity, spin};
  }
  Stage& edges(const Edges& edges) {
    scene.edges = edges;
    return *this;
  }
  Stage& edges(Edge::Kind kind) { return edges({Edge{kind}, Edge{kind}, Edge{kind}, Edge{kind}}); }
  [[nodiscard]] Edge supply(std::string_view name, int top = INT32_MAX) const {
    return {Edge::Kind::open, scene.materials.id(name), top};
  }

  Scene scene;
};

/// The built-in materials, with one of them changed.
template <class Change>
std::vector<MaterialSpec> with_changed(std::string_view name, Change change) {
  std::vector<MaterialSpec> specs = builtin_materials();
  change(*std::ranges::find(specs, name, &MaterialSpec::name));
  return specs;
}

inline double degrees(const Engine& sim, CellPos pos) {
  return sim.world().materials().degrees(sim.world().at(pos).heat);
}

inline Turnover turnover(const Engine& sim, std::string_view name, const Cause& cause) {
  return sim.ledger().of(sim.world().materials().id(name), cause);
}

inline bool balances(const Engine& sim) { return sim.ledger().balances(sim.holdings()); }

}  // namespace cairn::sim
