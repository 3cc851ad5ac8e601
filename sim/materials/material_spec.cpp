#include "sim/materials/material_spec.hpp"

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
    NumberProperty{"roll", &MaterialSpec::roll, 0, 16, true},
    NumberProperty{"flames", &MaterialSpec::flames, 0, 32},
    NumberProperty{"flame_temperature", &MaterialSpec::flame_temperature, coldest, hottest},
    NumberProperty{"charred_strength", &MaterialSpec::charred_strength, 0.01, 1},
    NumberProperty{"conductivity", &MaterialSpec::conductivity, 0, 1},
    NumberProperty{"heat_capacity", &MaterialSpec::heat_capacity, 1, 64},
    NumberProperty{"cooling", &MaterialSpec::cooling, 0, 0.125},
    NumberProperty{"change_ticks", &MaterialSpec::change_ticks, 1, 60'000, true},
};

constexpr std::array temperatures{
    TemperatureProperty{"temperature", &MaterialSpec::temperature},
    TemperatureProperty{"ignites_at", &MaterialSpec::ignites_at},
    TemperatureProperty{"harmed_at", &MaterialSpec::harmed_at},
};

constexpr std::array changes{
    ChangeProperty{"melts_at", "melts_into", &MaterialSpec::melts, Kind::powder, Kind::solid, true},
    ChangeProperty{"boils_at", "boils_into", &MaterialSpec::boils, Kind::liquid, Kind::liquid, true},
    ChangeProperty{"freezes_at", "freezes_into", &MaterialSpec::freezes, Kind::liquid, Kind::liquid, false},
    ChangeProperty{"condenses_at", "condenses_into", &MaterialSpec::condenses, Kind::gas, Kind::gas, false},
};

constexpr std::array names{
    NameProperty{"breaks_into", &MaterialSpec::breaks_into}, NameProperty{"emits", &MaterialSpec::emits},
    NameProperty{"burns_into", &MaterialSpec::burns_into},   NameProperty{"smoke", &MaterialSpec::smoke},
    NameProperty{"absorbs", &MaterialSpec::absorbs},
};

constexpr std::array flags{
    FlagProperty{"anchor", &MaterialSpec::anchor},
    FlagProperty{"foliage", &MaterialSpec::foliage},
    FlagProperty{"pressure", &MaterialSpec::pressure},
    FlagProperty{"porous", &MaterialSpec::porous},
    FlagProperty{"quenches", &MaterialSpec::quenches},
    FlagProperty{"drains", &MaterialSpec::drains},
    FlagProperty{"keeps_temperature", &MaterialSpec::keeps_temperature},
    FlagProperty{"crusts", &MaterialSpec::crusts},
    FlagProperty{"harmful", &MaterialSpec::harmful},
};

void require_in_range(const MaterialSpec& spec, const NumberProperty& property, double value) {
  if (value >= property.least && value <= property.most && (!property.whole || value == std::floor(value))) return;
  std::ostringstream problem;
  problem.precision(10);
  problem << "must be a " << (property.whole ? "whole " : "") << "number from " << property.least << " to "
          << property.most << ", not " << value;
  throw MaterialError(spec.name, property.key, problem.str());
}

void require_temperature(const MaterialSpec& spec, std::string_view key, const std::optional<double>& value) {
  if (value) require_in_range(spec, {key, nullptr, coldest, hottest}, *value);
}

void validate_change(const MaterialSpec& spec, const ChangeProperty& property) {
  const ChangeSpec& change = spec.*property.field;
  require_temperature(spec, property.at_key, change.at);
  if (change.at && (spec.kind < property.least_kind || spec.kind > property.most_kind)) {
    throw MaterialError(spec.name, property.at_key, "is not for a " + std::string(name_of(spec.kind)));
  }
  if (change.at.has_value() == change.into.empty()) {
    throw MaterialError(spec.name, change.at ? property.at_key : property.into_key,
                        "also needs " + std::string(change.at ? property.into_key : property.at_key));
  }
  if (change.into == spec.name) throw MaterialError(spec.name, property.into_key, "must be another material");
}

}  // namespace

std::string_view name_of(Kind kind) {
  return std::array{"gas", "liquid", "powder", "solid"}.at(static_cast<std::size_t>(kind));
}

std::span<const TemperatureProperty> temperature_properties() { return temperatures; }
std::span<const ChangeProperty> change_properties() { return changes; }
std::span<const NumberProperty> number_properties() { return numbers; }
std::span<const NameProperty> name_properties() { return names; }
std::span<const FlagProperty> flag_properties() { return flags; }

MaterialSpec default_spec(std::string name, Kind kind) {
  MaterialSpec spec{.name = std::move(name), .kind = kind};
  if (kind == Kind::gas) {
    spec.weight = 0.0008;
    spec.flames = 24;
    spec.burn_ticks = 4;
    spec.conductivity = 0.06;
    spec.heat_capacity = 1;
    spec.cooling = 0.06;
  }
  if (kind == Kind::powder) spec.weight = 1.5;
  if (kind != Kind::solid) spec.resistance = kind == Kind::gas ? 0 : 1;
  if (kind == Kind::gas || kind == Kind::liquid) spec.remains = 0;
  return spec;
}

void validate(const MaterialSpec& spec) {
  for (const NumberProperty& property : numbers) require_in_range(spec, property, spec.*property.field);
  for (const TemperatureProperty& property : temperatures)
    require_temperature(spec, property.key, spec.*property.field);
  for (const ChangeProperty& property : changes) validate_change(spec, property);
  const auto require = [&](bool met, std::string_view key, const char* problem) {
    if (!met) throw MaterialError(spec.name, key, problem);
  };
  const bool solid = spec.kind == Kind::solid;
  require(solid || !spec.anchor, "anchor", "only a solid can be an anchor");
  require(solid || spec.power == 0, "power", "only a solid can be a power source");
  require(solid || spec.emits.empty(), "emits", "only a solid can be a spring");
  require(spec.kind == Kind::gas || spec.fade == 0, "fade", "only a gas can fade");
  require(spec.power == 0 || spec.radius > 0, "power", "a power source also needs a radius");
  require(solid || !spec.drains, "drains", "only a solid can be a drain");
  require(!spec.drains || spec.emits.empty(), "drains", "a spring cannot also be a drain");
  require(spec.absorbs.empty() || (solid && !spec.anchor && spec.power == 0), "absorbs",
          "an ooze's body must be a solid, and neither an anchor nor a power source");
  require(spec.kind <= Kind::liquid || !spec.harmful, "harmful", "only a liquid or gas can be harmful");
  require(spec.kind == Kind::powder || spec.roll == 0, "roll", "only a powder can roll");
  require(!spec.keeps_temperature || spec.temperature, "keeps_temperature", "also needs a temperature");
  require(!spec.boils.at || !spec.freezes.at || *spec.freezes.at <= *spec.boils.at, "boils_at",
          "must not be below freezes_at");
  if (spec.name == "air") {
    require(!spec.temperature, "temperature", "air is at the world's `ambient` temperature");
    require(!spec.condenses.at, "condenses_at", "air has no amount, so it cannot condense");
    require(spec.flammability == 0, "flammability", "air cannot burn");
  }
}

}  // namespace cairn::sim
