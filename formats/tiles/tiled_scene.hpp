#pragma once

#include <filesystem>

#include "sim/scene.hpp"
#include "sim/worldgen/tiles/micro_step.hpp"

namespace cairn::formats {

/// What a command asks for, in place of what a scene's [tiles] say.
struct TileOverrides {
  std::optional<std::uint64_t> map_seed{};
  std::optional<std::uint64_t> tile_seed{};  ///< Of a saved table, this keeps only the map.
  std::filesystem::path table{};
  std::vector<std::string> pins{};  ///< Each as X,STOREY,Z=TILE or X,STOREY,Z=TILE@TURN.
};

struct SceneTiles {
  tiles::TileMap map;
  sim::Box box;  ///< In the world.
  /// Each is absent if it decided nothing.
  std::optional<std::uint64_t> map_seed, tile_seed;
};

struct TiledScene {
  sim::Scene scene;
  std::optional<SceneTiles> tiles;
};

/// As `load_scene`, and also tells what its [tiles] came to.
TiledScene load_tiled_scene(const std::filesystem::path& path, const TileOverrides& overrides);

inline constexpr std::string_view tile_table_magic = "# Cairn tile table";
std::string tile_table_text(const tiles::TileMap& map);

}  // namespace cairn::formats
