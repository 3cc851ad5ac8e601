#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "core/coordinates.hpp"

namespace cairn::formats {

/// What is wrong with a model. The caller adds the file's name.
class VoxError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Voxel {
  sim::CellPos pos;        ///< In the world's axes, from the low corner of the model's box.
  std::uint8_t index = 0;  ///< Into the palette, as the editor shows it. Its 256th slot is 0.
};

/// All that is visible in a MagicaVoxel file.
struct VoxModel {
  sim::CellPos size;
  std::vector<Voxel> voxels;                 ///< Of those in one place, the last counts.
  std::array<std::uint32_t, 256> palette{};  ///< 0xRRGGBB by index.
  std::size_t decompressed_bytes = 0;        ///< What its compressed shapes count for toward the limit.
};

/// Throws VoxError.
VoxModel parse_vox(std::string_view bytes);

}  // namespace cairn::formats
