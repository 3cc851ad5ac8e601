#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cairn::sim {

enum class Kind : std::uint8_t { gas, liquid, powder, solid };

std::string_view name_of(Kind kind);

inline constexpr double coldest = -273, hottest = 3000;

/// A change of material at a temperature.
struct ChangeSpec {
  std::optional<double> at{};
  std::string into{};
};

/// A material as people write it. docs/materials.md explains each property.
struct MaterialSpec {
  std::string name;
  Kind kind = Kind::solid;
  std::uint32_t colour = 0x9a9a9a;
  double weight = 1;

  double span = 8;
  double height = 512;
  double support = 1;
  bool anchor = false;
  bool foliage = false;
  std::string breaks_into = "rubble";
  double drop = 4096;
  double resistance = 4;
  double power = 0;
  double radius = 0;
  std::string emits{};
  bool drains = false;
  double roll = 0;

  std::string absorbs{};
  std::optional<double> harmed_at = 300;
  bool harmful = false;

  double viscosity = 1;
  bool pressure = true;
  bool porous = false;
  double fade = 0;

  double flammability = 0;
  double burn_ticks = 80;
  std::string burns_into = "ash";
  double remains = 0.25;
  std::string smoke = "smoke";
  bool quenches = false;
  double flames = 1;
  double flame_temperature = 600;
  double charred_strength = 0.25;
  std::optional<double> ignites_at = 230;

  std::optional<double> temperature{};
  bool keeps_temperature = false;
  double conductivity = 0.3;
  double heat_capacity = 2;
  double cooling = 0.015;
  ChangeSpec melts{}, boils{}, freezes{}, condenses{};
  double change_ticks = 8;
  bool crusts = false;

  /// Above 0 for one that was added to a running world. Its id then follows those that the others of its kind have.
  std::uint32_t batch = 0;
};

/// A numeric property and the values it may take.
struct NumberProperty {
  std::string_view key;
  double MaterialSpec::*field;
  double least, most;
  bool whole = false;
};

/// A property that names another material.
struct NameProperty {
  std::string_view key;
  std::string MaterialSpec::*field;
};

struct FlagProperty {
  std::string_view key;
  bool MaterialSpec::*field;
};

/// A temperature that a material need not have.
struct TemperatureProperty {
  std::string_view key;
  std::optional<double> MaterialSpec::*field;
};

struct ChangeProperty {
  std::string_view at_key, into_key;
  ChangeSpec MaterialSpec::*field;
  Kind least_kind, most_kind;
  bool when_hotter;
};

std::span<const TemperatureProperty> temperature_properties();
std::span<const ChangeProperty> change_properties();
std::span<const NumberProperty> number_properties();
std::span<const NameProperty> name_properties();
std::span<const FlagProperty> flag_properties();

/// What a material of this kind is like when nothing else is said.
MaterialSpec default_spec(std::string name, Kind kind);
std::vector<MaterialSpec> builtin_materials();

/// Says which property of which material is wrong, so that a caller can point at its source.
struct MaterialError : std::invalid_argument {
  MaterialError(std::string material_name, std::string_view property_key, const std::string& problem)
      : std::invalid_argument(problem), material(std::move(material_name)), key(property_key) {}

  std::string material;
  std::string key;
};

/// Checks all that needs no other material. Throws MaterialError.
void validate(const MaterialSpec& spec);

}  // namespace cairn::sim
