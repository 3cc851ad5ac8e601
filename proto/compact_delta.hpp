#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/chunk.hpp"

namespace cairn::proto {

/// Beyond this many changed cells, a plain delta is much quicker to make and to apply.
inline constexpr int most_compact_cells = 8192;

/// As `encode_delta`, for the cells of a chunk, in about a third of the bytes. None if too many have changed.
std::optional<std::string> encode_compact_delta(const sim::Chunk& before, const sim::Chunk& after,
                                                sim::LayerMask layers = sim::all_layers,
                                                int most_cells = most_compact_cells);

struct CellChange {
  std::uint16_t spot;
  std::uint8_t y;
  std::uint8_t planes;  ///< A bit for each that changes.
  std::uint32_t bytes;  ///< With plane 0 lowest.
};

bool is_compact(std::string_view delta);
/// Any bytes mean some change, so only the checksum can tell of damage.
std::vector<CellChange> decode_compact_delta(std::string_view delta, const sim::Chunk& before);
/// Returns the layers that it wrote to.
sim::LayerMask apply_changes(std::span<const CellChange> changes, sim::Chunk& chunk);

}  // namespace cairn::proto
