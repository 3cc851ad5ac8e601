#include <algorithm>

#include "sim/kernels/kernels.hpp"

namespace cairn::sim {

FlowTables::FlowTables(const Materials& materials)
    : first_liquid(materials.first_liquid()), first_powder(materials.first_powder()) {
  std::uint8_t next_runny = first_runny_liquid;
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
    } else if (material.kind == Kind::liquid && material.fluidity == certain && next_runny != 0) {
      contents[id] = next_runny;
      next_runny <<= 1;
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
