#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "core/coordinates.hpp"

namespace cairn::sim {

/// Saved worlds hold these numbers, so add only at the end.
enum class Biome : std::uint8_t { plains, forest, hills, desert, lake };
inline constexpr std::array<std::string_view, 5> biome_names{"plains", "forest", "hills", "desert", "lake"};

/// All that terrain follows from. docs/terrain.md explains each part.
struct TerrainSpec {
  /// A saved world holds only how it differs from its terrain, so what a version makes must never change.
  static constexpr std::uint32_t newest_version = 1;
  static constexpr int lowest_ground = 12, highest_hills = 96, headroom = 16, tallest_world = 1024;
  static constexpr int smallest_biome = 64, largest_biome = 256, heaviest_weight = 1000, widest_map = 256;
  /// A world with more columns than this is too large to build whole.
  static constexpr std::int64_t most_whole_columns = 4096;

  std::uint32_t version = newest_version;
  std::uint64_t seed = 0;
  int ground = 48;  ///< The height of the lowest land and of lakes, above the world's floor.
  int hills = 32;
  int biome_size = 96;
  std::array<int, biome_names.size()> weights{3, 4, 3, 1, 2};
  /// If there are any rows, they take the place of the weights, and repeat.
  std::vector<std::vector<Biome>> map{};
  bool caves = true;
  bool on_demand = false;

  /// Throws std::invalid_argument.
  void validate(const Box& bounds) const;
};

}  // namespace cairn::sim
