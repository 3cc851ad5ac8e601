#include <algorithm>

#include "sim/kernels/kernels.hpp"

namespace cairn::sim {

FlowTables::FlowTables(const Materials& materials)
    : first_liquid(materials.first_liquid()), first_powder(materials.first_powder()) {
  std::uint8_t next_lone = first_lone_liquid;
  for (const MaterialId id : materials.ids()) {
    if (is_solid(id)) continue;
    const Material& material = materials[id];
    pages = id / 16 + 1;
    rank[id] = material.rank;
    fluidity[id] = static_cast<std::uint8_t>((material.fluidity >> 8) - 1);
    if (id == air) continue;
    if (material.kind == Kind::powder) {
      contents[id] = powder;
    } else if (material.rank <= materials[air].rank) {
      contents[id] = light_gas;
    } else if (material.kind == Kind::liquid && next_lone != 0) {
      contents[id] = next_lone;
      next_lone <<= 1;
    } else {
      contents[id] = other_fluid;
    }
  }
}

void FlowTables::begin_tick(const Materials& materials, std::uint64_t tick) {
  const auto phase = static_cast<Fixed>(tick % fixed_one);
  for (MaterialId id = air + 1; id < first_liquid; ++id) {
    const Fixed rate = materials[id].fade;
    const Fixed lost = ((phase + 1) * rate >> fixed_bits) - (phase * rate >> fixed_bits);
    fade[id] = rate == 0 ? 0 : static_cast<std::uint8_t>(std::min<Fixed>(lost + 1, 255));
  }
}

const std::uint8_t* step_noise(Roll roll) {
  constexpr std::uint32_t offsets = 1 << 14;
  static const auto bytes = [] {
    std::array<std::uint8_t, offsets + step_noise_bytes> made{};
    for (std::size_t i = 0; i < made.size(); ++i) made[i] = static_cast<std::uint8_t>(combine(0, i));
    return made;
  }();
  return bytes.data() + roll.below(offsets);
}

hydro::Hydraulics::Hydraulics(const Materials& materials, MaterialId id)
    : liquid(id), has_pressure(materials.spec(id).pressure) {
  constexpr float ticks_squared = 400;
  const auto thickness = static_cast<float>(materials.spec(id).viscosity);
  gravity = static_cast<float>(materials.climate().gravity) / ticks_squared;
  pull = gravity / full_level;
  deepest = 0.245F / pull;
  cling = std::min(std::floor(6 * thickness), 96.F);
  step = std::min(std::floor(4 * thickness), 64.F);
  viscosity = std::min(0.0008F * (thickness - 1) * (thickness - 1), thickness / 64) * full_level * full_level;
  // On Earth, 2 cm and 1.5 m a second.
  calm_speed = std::sqrt(gravity) / 160;
  jet_speed = std::sqrt(gravity) / 2;
}

HeatTables::HeatTables(const Materials& materials) {
  // Rounds up, so that a little does not become none.
  const auto to_byte = [](double value) { return static_cast<std::uint8_t>(std::min(255.0, std::ceil(value))); };
  for (const MaterialId id : materials.ids()) {
    const MaterialSpec& spec = materials.spec(id);
    (is_solid(id) ? solid_pages : loose_pages) = id % first_solid / 16 + 1;
    // At most an eighth through each face and an eighth to cooling, so that a step cannot overshoot.
    conductivity[id] = to_byte(spec.conductivity * (1 << share_bits) / 8);
    cooling[id] = to_byte(spec.cooling * (1 << share_bits));
    at_edge[id] = materials[id].heat;
    response[id] = spec.keeps_temperature ? 0 : to_byte(255 / spec.heat_capacity);
  }
}

}  // namespace cairn::sim
