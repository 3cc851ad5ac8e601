#pragma once

#include <optional>
#include <utility>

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

  explicit Landscape(TerrainSpec spec) : spec_(std::move(spec)) {}

  /// Of a square of the map.
  [[nodiscard]] Biome biome(int column, int row) const;
  [[nodiscard]] Spot at(int x, int z) const;

 private:
  /// How hilly it is, blended between the four nearest squares.
  [[nodiscard]] int relief(int x, int z) const;
  /// From the middle of a lake's square, where Noise::one is the square's side. Absent in any other square.
  [[nodiscard]] std::optional<int> lake_distance(int x, int z) const;
  [[nodiscard]] Noise noise(int stream) const { return {spec_.seed, stream}; }

  TerrainSpec spec_;
};

}  // namespace cairn::sim
