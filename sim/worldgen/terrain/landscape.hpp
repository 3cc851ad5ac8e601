#pragma once

#include <optional>

#include "sim/scene/terrain_spec.hpp"
#include "sim/worldgen/terrain/noise.hpp"

namespace cairn::sim {

/// The surface of the land, laid out from a coarse map of biomes. Places count from the world's low corner.
///
/// No land lies below `ground` except the bed of a lake, and a lake keeps to its own square of the map. So water is
/// always level and held in, and a body of it is never large.
class Landscape {
 public:
  static constexpr int deepest_lake = 9;

  struct Spot {
    int height;  ///< Of the top block.
    Biome biome;
    bool shore;    ///< In a lake, or on its beach.
    bool by_lake;  ///< In a lake's square of the map.
  };

  /// The spec must outlive it.
  explicit Landscape(const TerrainSpec& spec);

  /// Of a square of the map.
  Biome biome(int column, int row);
  /// It keeps what the last places had in common, so it is for one thread, and quickest along a row.
  Spot at(int x, int z);

 private:
  /// How hilly it is, blended between the four nearest squares.
  int relief(int x, int z);
  /// From the middle of a lake's square, where Noise::one is the square's side. Absent in any other square.
  std::optional<int> lake_distance(int x, int z);
  [[nodiscard]] Biome draw_biome(int column, int row) const;

  struct Square {
    ColumnPos pos{INT32_MAX, INT32_MAX};
    Biome biome{};
  };

  const TerrainSpec& spec_;
  Noise broad_, middling_, fine_, border_x_, border_z_, bays_, coves_;
  std::array<Square, 16> recent_{};
};

}  // namespace cairn::sim
