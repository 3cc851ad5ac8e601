#pragma once

#include "server/formats/field.hpp"
#include "sim/scene.hpp"

namespace cairn::formats {

/// By Biome, as in a painted map.
inline constexpr std::string_view biome_letters = "pfhdl";

/// After the scene's world and materials.
sim::TerrainSpec read_terrain(const Field& table, const sim::Scene& scene);

/// What terrain is made of, if it is made on demand. Nothing may happen among these alone.
std::bitset<256> on_demand_materials(const sim::Scene& scene);
/// Refuses `table` if the scene's materials, reactions or quantity would keep such terrain from standing at rest.
void require_terrain_at_rest(const Field& table, const sim::Scene& scene);

}  // namespace cairn::formats
