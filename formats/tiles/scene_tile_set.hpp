#pragma once

#include "formats/scene/model_library.hpp"
#include "sim/materials/materials.hpp"
#include "sim/worldgen/tiles/tile_set.hpp"

namespace cairn::formats {

/// The room, the landscapes and the tiles that a [tiles] table has to build with.
tiles::TileSet read_tile_set(const Field& table, ModelLibrary& models, const sim::Materials& materials);

tiles::LandscapeId named_landscape(const Field& field, const tiles::TileSet& set);

}  // namespace cairn::formats
