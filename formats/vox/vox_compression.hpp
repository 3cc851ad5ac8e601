#pragma once

#include <string>
#include <string_view>

#include "core/coordinates.hpp"
#include "formats/text/limits.hpp"

namespace cairn::formats {

/// Of all a scene's compressed shapes together, at a byte for each cell. docs/scenes.md lists it.
inline constexpr std::size_t most_decompressed_bytes = 1024 * mebibyte;

/// Turns the zlib stream of a shape that was compressed for Teardown into voxels as an uncompressed shape lists them.
/// Throws VoxError.
std::string decompress_voxels(std::string_view compressed, sim::CellPos size);

}  // namespace cairn::formats
