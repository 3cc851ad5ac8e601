#pragma once

#include "core/edits.hpp"

namespace cairn::formats {

struct Voxel {
  sim::CellPos pos;        ///< In the world's axes, from the low corner of the model's box.
  std::uint8_t index = 0;  ///< Into the palette, as the editor shows it. Its 256th slot is 0.
};

/// All that is visible in a MagicaVoxel file.
struct Model {
  sim::CellPos size;
  std::vector<Voxel> voxels;                 ///< Of those in one place, the last counts.
  std::array<std::uint32_t, 256> palette{};  ///< 0xRRGGBB by index.
  std::size_t decompressed_bytes = 0;        ///< What its compressed shapes count for toward the limit.

  /// The edit that builds it from its low corner. Each cell's variant is its index in the palette.
  [[nodiscard]] sim::Place at(sim::CellPos corner, sim::MaterialId material) const {
    sim::Place place;
    place.cells.reserve(voxels.size());
    for (const Voxel& voxel : voxels) place.cells.push_back({corner + voxel.pos, material, voxel.index});
    return place;
  }
};

}  // namespace cairn::formats
