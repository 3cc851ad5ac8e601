#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "core/cell.hpp"
#include "core/chance.hpp"
#include "sim/materials/fixed.hpp"
#include "sim/materials/material_spec.hpp"

namespace cairn::sim {

/// What holds for all materials of a world.
struct Climate {
  static constexpr double slowest_fire = 0.01, fastest_fire = 16, least_gravity = 0.1, most_gravity = 100;

  double ambient = 20;  ///< In degrees Celsius.
  bool fire = true;
  double fire_speed = 1;
  double gravity = 9.81;  ///< In cells a second squared.
};

/// What a material becomes beyond a heat. At the default `point` that never happens.
struct Transition {
  Heat point = 0;
  MaterialId into = air;
};

/// A material as systems use it: integers and ids only.
struct Material {
  Kind kind = Kind::solid;
  bool anchor = false;
  bool foliage = false;
  bool porous = false;
  bool quenches = false;
  bool drains = false;
  std::uint8_t rank = 0;  ///< Among loose materials the higher sinks below the lower. 0 for a solid.
  MaterialId breaks_into = air, burns_into = air, smoke = air, emits = air;
  std::uint8_t debris_variant = 0;  ///< For what is broken from a block that has no variant.

  Fixed weight = 0;
  Fixed bond = 0;     ///< weight × span²: what a face of it holds.
  Fixed bearing = 0;  ///< weight × height: the load that crushes it.
  Fixed support = 0;
  Fixed resistance = 0;
  Fixed power = 0;
  int radius = 0;
  int drop = 0;
  int roll = 0;

  MaterialId absorbs = air;  ///< If it is not air, oozes can be made of this material.
  Heat harm = INT16_MAX;
  bool harmful = false;

  Odds fluidity = 0;
  Fixed fade = 0;

  Odds flammability = 0;
  Odds remains = 0;
  int burn_ticks = 1;  ///< Never 0, since a file may say that any cell is alight.
  Fixed flames = 0;    ///< The neighbours that it reaches for in a tick.
  Heat flame_heat = 0;
  Heat ignition = INT16_MAX;
  Odds kindling = 0;  ///< That it catches in a tick, when it is hotter than `ignition`.

  Heat heat = 0;  ///< Of a fresh cell.
  bool keeps_heat = false;
  Transition hotter{INT16_MAX}, colder{INT16_MIN};
  Odds change = 0;  ///< That it changes in a tick, when it is beyond a transition's point.
  bool crusts = false;
};

/// The materials of one world. Ids follow from the set of specs, not from their order.
class Materials {
 public:
  static constexpr int most_loose = first_solid;
  static constexpr int most_solids = outside - first_solid;

  /// The specs must include air. Throws MaterialError, or std::invalid_argument for the climate.
  explicit Materials(std::vector<MaterialSpec> specs = builtin_materials(), const Climate& climate = {});

  const Material& operator[](MaterialId id) const { return table_[id]; }
  /// As a solid is in the second half of its burning. One that cannot burn is as ever.
  [[nodiscard]] const Material& charred(MaterialId id) const { return charred_[id]; }
  [[nodiscard]] const Climate& climate() const { return climate_; }
  [[nodiscard]] Heat heat_at(double degrees) const;
  [[nodiscard]] double degrees(Heat heat) const {
    return climate_.ambient + static_cast<double>(heat) / heat_per_degree;
  }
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
    return {.material = id,
            .level = is_fluid(id) ? full_level : std::uint8_t{0},
            .variant = variant,
            .heat = table_[id].heat};
  }
  /// The same, but a fluid has this level, unless that is 0.
  [[nodiscard]] Cell cell(MaterialId id, std::uint8_t variant, std::uint8_t level) const {
    const Cell made = cell(id, variant);
    return made.level != 0 && level != 0 ? made.holding(level) : made;
  }
  /// The units of a liquid or gas, or one block.
  [[nodiscard]] int amount(Cell cell) const { return is_fluid(cell.material) ? cell.level : cell.is_filler() ? 0 : 1; }
  /// A cell as another material, as warm as it was. A fluid that becomes another keeps its amount.
  [[nodiscard]] Cell changed(Cell from, MaterialId into) const;
  /// As `changed`, but a part-full cell that `crusts` becomes a block only by chance, in proportion, and else air.
  [[nodiscard]] Cell changed(Cell from, MaterialId into, Roll& roll) const;
  /// What is left when this solid breaks.
  [[nodiscard]] Cell broken(Cell solid) const;
  /// Has debris keep the colour of what it was, as a variant. The colours are added to the palette, if it lacks them;
  /// once it is full, the nearest are used.
  void tint_debris(std::vector<std::uint32_t>& palette);

 private:
  void deal_ids(std::vector<MaterialSpec> specs);
  void rank_by_weight();
  [[nodiscard]] Material compile(const MaterialSpec& spec) const;
  void compile_fire(const MaterialSpec& spec, Material& material) const;
  void compile_heat(const MaterialSpec& spec, Material& material) const;
  [[nodiscard]] MaterialId resolve(const MaterialSpec& spec, std::string_view key, const std::string& name,
                                   Kind most_solid = Kind::solid) const;

  Climate climate_;
  std::array<Material, 256> table_{};
  std::vector<Material> charred_;
  std::vector<MaterialSpec> specs_;
  std::vector<MaterialId> ids_;
  MaterialId first_liquid_ = 0, first_powder_ = 0;
};

}  // namespace cairn::sim
