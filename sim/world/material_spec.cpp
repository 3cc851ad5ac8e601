#include "sim/world/material_spec.hpp"

#include <array>
#include <cmath>
#include <sstream>

namespace cairn::sim {
namespace {

constexpr std::array numbers{
    NumberProperty{"weight", &MaterialSpec::weight, 0.0001, 10'000},
    NumberProperty{"span", &MaterialSpec::span, 0.1, 100'000},
    NumberProperty{"height", &MaterialSpec::height, 0.1, 1e9},
    NumberProperty{"support", &MaterialSpec::support, 0, 1},
    NumberProperty{"drop", &MaterialSpec::drop, 0, 4096, true},
    NumberProperty{"resistance", &MaterialSpec::resistance, 0, 1e6},
    NumberProperty{"power", &MaterialSpec::power, 0, 1e9},
    NumberProperty{"radius", &MaterialSpec::radius, 0, 128, true},
    NumberProperty{"viscosity", &MaterialSpec::viscosity, 1, 256},
    NumberProperty{"fade", &MaterialSpec::fade, 0, 255},
    NumberProperty{"flammability", &MaterialSpec::flammability, 0, 1},
    NumberProperty{"burn_ticks", &MaterialSpec::burn_ticks, 1, 60'000, true},
    NumberProperty{"remains", &MaterialSpec::remains, 0, 1},
};

constexpr std::array names{
    NameProperty{"breaks_into", &MaterialSpec::breaks_into},
    NameProperty{"emits", &MaterialSpec::emits},
    NameProperty{"burns_into", &MaterialSpec::burns_into},
    NameProperty{"smoke", &MaterialSpec::smoke},
};

constexpr std::array flags{
    FlagProperty{"anchor", &MaterialSpec::anchor},
    FlagProperty{"pressure", &MaterialSpec::pressure},
    FlagProperty{"quenches", &MaterialSpec::quenches},
};

}  // namespace

std::string_view name_of(Kind kind) {
  return std::array{"gas", "liquid", "powder", "solid"}.at(static_cast<std::size_t>(kind));
}

std::span<const NumberProperty> number_properties() { return numbers; }
std::span<const NameProperty> name_properties() { return names; }
std::span<const FlagProperty> flag_properties() { return flags; }

MaterialSpec default_spec(std::string name, Kind kind) {
  MaterialSpec spec{.name = std::move(name), .kind = kind};
  if (kind == Kind::gas) spec.weight = 0.0008;
  if (kind == Kind::powder) spec.weight = 1.5;
  if (kind != Kind::solid) spec.resistance = kind == Kind::gas ? 0 : 1;
  if (kind == Kind::gas || kind == Kind::liquid) spec.remains = 0;
  return spec;
}

void validate(const MaterialSpec& spec) {
  for (const NumberProperty& property : numbers) {
    const double value = spec.*property.field;
    if (value >= property.least && value <= property.most && (!property.whole || value == std::floor(value))) continue;
    std::ostringstream problem;
    problem.precision(10);
    problem << "must be a " << (property.whole ? "whole " : "") << "number from " << property.least << " to "
            << property.most << ", not " << value;
    throw MaterialError(spec.name, property.key, problem.str());
  }
  const auto require = [&](bool met, std::string_view key, const char* problem) {
    if (!met) throw MaterialError(spec.name, key, problem);
  };
  const bool solid = spec.kind == Kind::solid;
  require(solid || !spec.anchor, "anchor", "only a solid can be an anchor");
  require(solid || spec.power == 0, "power", "only a solid can be a power source");
  require(solid || spec.emits.empty(), "emits", "only a solid can be a spring");
  require(spec.kind == Kind::gas || spec.fade == 0, "fade", "only a gas can fade");
  require(spec.power == 0 || spec.radius > 0, "power", "a power source also needs a radius");
}

}  // namespace cairn::sim
