#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/world/cell.hpp"
#include "sim/world/chance.hpp"
#include "sim/world/fixed.hpp"
#include "sim/world/material_spec.hpp"

namespace cairn::sim {

/// A material as the rules use it: integers and ids only.
struct Material {
  Kind kind = Kind::solid;
  bool anchor = false;
  bool quenches = false;
  std::uint8_t rank = 0;  ///< Among loose materials the higher sinks below the lower. 0 for a solid.
  MaterialId breaks_into = air, burns_into = air, smoke = air, emits = air;

  Fixed weight = 0;
  Fixed bond = 0;     ///< weight × span²: what a face of it holds.
  Fixed bearing = 0;  ///< weight × height: the load that crushes it.
  Fixed support = 0;
  Fixed resistance = 0;
  Fixed power = 0;
  int radius = 0;
  int drop = 0;

  Odds fluidity = 0;
  Fixed fade = 0;

  Odds flammability = 0;
  Odds remains = 0;
  int burn_ticks = 0;
};

/// The materials of one world. Ids follow from the set of specs, not from their order.
class Materials {
 public:
  static constexpr int most_loose = first_solid;
  static constexpr int most_solids = outside - first_solid;

  /// The specs must include air. Throws MaterialError.
  explicit Materials(std::vector<MaterialSpec> specs = builtin_materials());

  const Material& operator[](MaterialId id) const { return table_[id]; }
  [[nodiscard]] const MaterialSpec& spec(MaterialId id) const { return specs_[id]; }
  [[nodiscard]] const std::string& name(MaterialId id) const { return specs_[id].name; }
  [[nodiscard]] const std::vector<MaterialId>& ids() const { return ids_; }
  [[nodiscard]] bool has(std::uint32_t id) const { return id < outside && !specs_[id].name.empty(); }
  [[nodiscard]] std::optional<MaterialId> find(std::string_view name) const;
  /// Throws std::invalid_argument if there is no such material.
  [[nodiscard]] MaterialId id(std::string_view name) const;

  [[nodiscard]] MaterialId first_liquid() const { return first_liquid_; }
  [[nodiscard]] MaterialId first_powder() const { return first_powder_; }
  /// Air is a gas.
  [[nodiscard]] bool is_gas(MaterialId id) const { return id < first_liquid_; }
  [[nodiscard]] bool is_fluid(MaterialId id) const { return id < first_powder_; }
  [[nodiscard]] bool is_liquid(MaterialId id) const { return is_fluid(id) && !is_gas(id); }
  [[nodiscard]] bool is_powder(MaterialId id) const { return !is_fluid(id) && !is_solid(id); }

  /// A freshly placed cell: full, if it is a fluid.
  [[nodiscard]] Cell cell(MaterialId id, std::uint8_t variant = 0) const {
    if (id == air) return {};
    return {.material = id, .level = is_fluid(id) ? full_level : std::uint8_t{0}, .variant = variant};
  }
  /// What is left when this solid breaks.
  [[nodiscard]] Cell broken(Cell solid) const;

 private:
  void deal_ids(std::vector<MaterialSpec> specs);
  void rank_by_weight();
  [[nodiscard]] Material compile(const MaterialSpec& spec) const;

  std::array<Material, 256> table_{};
  std::vector<MaterialSpec> specs_;
  std::vector<MaterialId> ids_;
  MaterialId first_liquid_ = 0, first_powder_ = 0;
};

}  // namespace cairn::sim
