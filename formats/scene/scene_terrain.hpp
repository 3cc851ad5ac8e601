#pragma once

#include "formats/text/field.hpp"
#include "sim/scene.hpp"

namespace cairn::formats {

/// By Biome, as in a painted map.
inline constexpr std::string_view biome_letters = "pfhdl";

/// After the scene's world and materials.
sim::TerrainSpec read_terrain(const Field& table, const sim::Scene& scene);

/// Refuses `table` if the scene's materials, reactions or quantity would keep terrain that is made on demand
/// from standing at rest.
void require_terrain_at_rest(const Field& table, const sim::Scene& scene);

}  // namespace cairn::formats
