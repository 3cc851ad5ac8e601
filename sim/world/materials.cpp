#include "sim/world/materials.hpp"

#include <algorithm>
#include <tuple>

namespace cairn::sim {
namespace {

/// Leaves room to add up the bonds of four joints of the greatest height.
constexpr Fixed strongest_bond = Fixed{1} << 49;

/// Rounds up, so that a small chance does not become none.
Odds to_odds(double probability) { return static_cast<Odds>(std::ceil(probability * certain)); }

Fixed times(Fixed weight, double factor, Fixed most) {
  return std::llround(std::clamp(static_cast<double>(weight) * factor, 1.0, static_cast<double>(most)));
}

}  // namespace

Materials::Materials(std::vector<MaterialSpec> specs) : specs_(table_.size()) {
  for (const MaterialSpec& spec : specs) validate(spec);
  deal_ids(std::move(specs));
  for (const MaterialId id : ids_) table_[id] = compile(specs_[id]);
  rank_by_weight();
}

void Materials::deal_ids(std::vector<MaterialSpec> specs) {
  std::ranges::sort(specs, {}, [](const MaterialSpec& s) { return std::tuple(s.name != "air", s.kind, s.name); });
  if (specs.empty() || specs.front().name != "air" || specs.front().kind != Kind::gas) {
    throw MaterialError("air", "kind", "air must be a gas");
  }
  int loose = 0;
  int solids = 0;
  for (MaterialSpec& spec : specs) {
    const bool solid = spec.kind == Kind::solid;
    if (solid ? solids == most_solids : loose == most_loose) {
      throw MaterialError(spec.name, "kind", "a world has room for 127 solids and 128 other materials");
    }
    const auto id = static_cast<MaterialId>(solid ? first_solid + solids++ : loose++);
    if (spec.kind < Kind::liquid) first_liquid_ = id + 1;
    if (spec.kind < Kind::powder) first_powder_ = id + 1;
    ids_.push_back(id);
    specs_[id] = std::move(spec);
  }
}

void Materials::rank_by_weight() {
  // Any gas is lighter than anything else, and a powder sinks in a liquid of its own weight.
  const auto heaviness = [&](MaterialId id) { return std::tuple(!is_gas(id), specs_[id].weight, specs_[id].kind); };
  for (const MaterialId id : ids_) {
    if (is_solid(id)) continue;
    const auto lighter = [&](MaterialId other) { return !is_solid(other) && heaviness(other) < heaviness(id); };
    table_[id].rank = static_cast<std::uint8_t>(1 + std::ranges::count_if(ids_, lighter));
  }
}

Material Materials::compile(const MaterialSpec& spec) const {
  const auto resolve = [&](std::string_view key, const std::string& name, auto fits, const char* wanted) {
    const std::optional<MaterialId> found = find(name);
    if (!found) throw MaterialError(spec.name, key, "there is no material '" + name + "'");
    if (!fits(*found)) throw MaterialError(spec.name, key, "'" + name + "' is not " + wanted);
    return *found;
  };
  Material material{.kind = spec.kind, .anchor = spec.anchor, .quenches = spec.quenches};
  material.weight = to_fixed(spec.weight);
  material.support = to_fixed(spec.support);
  material.resistance = to_fixed(spec.resistance);
  if (spec.kind == Kind::solid) {
    // Every failure turns a solid into something loose, which is why a collapse ends.
    const auto loose = [](MaterialId id) { return !is_solid(id); };
    material.breaks_into = resolve("breaks_into", spec.breaks_into, loose, "a powder, liquid or gas");
    material.bond = times(material.weight, spec.span * spec.span, strongest_bond);
    material.bearing = times(material.weight, spec.height, Fixed{1} << 58);
    material.power = to_fixed(spec.power);
    material.radius = static_cast<int>(spec.radius);
    material.drop = static_cast<int>(spec.drop);
  }
  if (!spec.emits.empty()) {
    material.emits = resolve(
        "emits", spec.emits, [&](MaterialId id) { return is_fluid(id); }, "a liquid or gas");
  }
  material.fluidity = to_odds(1 / spec.viscosity);
  material.fade = to_fixed(spec.fade);
  material.flammability = to_odds(spec.flammability);
  if (material.flammability > 0) {
    material.burns_into = resolve(
        "burns_into", spec.burns_into, [](MaterialId) { return true; }, "");
    material.smoke = resolve(
        "smoke", spec.smoke, [&](MaterialId id) { return is_gas(id); }, "a gas");
    material.remains = to_odds(spec.remains);
    material.burn_ticks = static_cast<int>(spec.burn_ticks);
  }
  return material;
}

std::optional<MaterialId> Materials::find(std::string_view name) const {
  const auto found = std::ranges::find(ids_, name, [&](MaterialId id) -> std::string_view { return specs_[id].name; });
  return found == ids_.end() ? std::nullopt : std::optional(*found);
}

MaterialId Materials::id(std::string_view name) const {
  if (const auto found = find(name)) return *found;
  throw std::invalid_argument("there is no material '" + std::string(name) + "'");
}

Cell Materials::broken(Cell solid) const {
  Cell debris = cell(table_[solid.material].breaks_into, solid.variant);
  if (table_[debris.material].flammability > 0) debris.burn = solid.burn;
  return debris;
}

}  // namespace cairn::sim
