#pragma once

#include "formats/tiles/tiled_scene.hpp"

namespace cairn::commands {

/// All of it can be pasted into a scene's [tiles].
void print_tile_map(const formats::SceneTiles& made);
void print_tiles_as_json(const formats::SceneTiles& made);

}  // namespace cairn::commands
