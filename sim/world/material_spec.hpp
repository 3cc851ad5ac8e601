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
  std::string breaks_into = "rubble";
  double drop = 4096;
  double resistance = 4;
  double power = 0;
  double radius = 0;
  std::string emits{};

  double viscosity = 1;
  bool pressure = true;
  double fade = 0;

  double flammability = 0;
  double burn_ticks = 80;
  std::string burns_into = "ash";
  double remains = 0.25;
  std::string smoke = "smoke";
  bool quenches = false;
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
