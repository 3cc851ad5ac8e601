#pragma once

#include "formats/scene/budget.hpp"
#include "formats/scene/model_library.hpp"
#include "formats/tiles/tiled_scene.hpp"

namespace cairn::formats {

/// Makes the map that a [tiles] table describes, and gives its edits to a scene that has its bounds and materials.
SceneTiles read_tiles(const Field& table, const TileOverrides& overrides, ModelLibrary& models, Budget& budget,
                      sim::Scene& scene);

}  // namespace cairn::formats
