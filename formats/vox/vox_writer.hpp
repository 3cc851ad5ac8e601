#pragma once

#include <string>

#include "sim/scene.hpp"

namespace cairn::formats {

inline constexpr std::string_view vox_magic = "VOX ";

struct VoxExport {
  std::string bytes;
  sim::Box box;  ///< Of the cells in it.
  std::size_t voxels = 0;
};

/// A MagicaVoxel file of the blocks and liquids in a region, in their colours. Throws InputError if there are none, if
/// there are more than a scene could import, or if they lie too far apart for MagicaVoxel.
VoxExport export_vox(const sim::World& world, std::span<const std::uint32_t> palette, const sim::Box& region,
                     std::span<const sim::ObjectReport> objects = {});

}  // namespace cairn::formats
