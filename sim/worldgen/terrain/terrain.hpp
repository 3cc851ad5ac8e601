#pragma once

#include <bitset>

#include "sim/materials/materials.hpp"
#include "sim/paging/backing.hpp"
#include "sim/worldgen/terrain/caves.hpp"
#include "sim/worldgen/terrain/landscape.hpp"

namespace cairn::sim {

/// Hills, caves, lakes, forests and sand. With the built-in materials it stands and is at rest as it is made.
class Terrain final : public Generator {
 public:
  static constexpr std::array<std::string_view, 8> material_names{"air",  "bedrock", "stone", "dirt",
                                                                  "sand", "water",   "wood",  "leaves"};

  /// Throws std::invalid_argument if the spec does not fit the bounds, or a material is missing.
  Terrain(const TerrainSpec& spec, const Box& bounds, const Materials& materials);

  [[nodiscard]] std::vector<ChunkCopy> generate(ColumnPos column) const override;
  [[nodiscard]] int highest() const override {
    return bounds_.low.y + spec_.ground + spec_.hills + TerrainSpec::headroom - 1;
  }
  [[nodiscard]] std::bitset<256> materials() const;

 private:
  struct Plan;

  [[nodiscard]] Plan plan(ColumnPos column) const;
  /// Returns whether it opened a shaft to the sky. With a negative `spot`, it only finds that out.
  bool dig(std::span<Tunnels> tunnels, CellPos place, const Landscape::Spot& land, Plan& plan, int spot) const;
  void fill_layer(const Plan& plan, int height, Chunk& chunk) const;
  void plant(const Plan& plan, ColumnPos column, std::vector<ChunkCopy>& chunks) const;

  TerrainSpec spec_;
  Box bounds_;
  std::vector<Tunnels> tunnels_;
  MaterialId bedrock_, stone_, dirt_, sand_, water_, wood_, leaves_;
};

}  // namespace cairn::sim
