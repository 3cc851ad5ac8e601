#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <vector>

#include "sim/world/cell.hpp"
#include "sim/world/masks.hpp"

namespace cairn::sim {

/// The parts of a layer that lie in different tiles when the tiles are shifted (see rules/tile.hpp).
enum Part : std::uint8_t { inner_part, west_part, north_part, corner_part };
inline constexpr std::array parts{inner_part, west_part, north_part, corner_part};

/// West is x = 0 and north is z = 0.
constexpr Part part_of(int spot) {
  return static_cast<Part>((within_chunk(spot) == 0 ? west_part : 0) | (spot < chunk_edge ? north_part : 0));
}

struct ChunkChange {
  ChunkPos chunk;
  std::array<LayerMask, parts.size()> layers_by_part{};
  LayerMask solid_layers = 0;  ///< Where a solid came or went.

  [[nodiscard]] LayerMask layers() const {
    return layers_by_part[0] | layers_by_part[1] | layers_by_part[2] | layers_by_part[3];
  }
};

/// Seen from above: where, in a column of chunks, something changed that a structure can feel.
struct WeightChange {
  Footprint blocks;  ///< A powder, or a solid that is not in flight, came or went.
  Footprint liquid;  ///< A cell became, or ceased to be, full of a liquid.
  int lowest = INT32_MAX, highest = INT32_MIN;

  void add_heights(int low, int high) {
    lowest = std::min(lowest, low);
    highest = std::max(highest, high);
  }
  [[nodiscard]] bool any() const { return lowest <= highest; }
  WeightChange& operator|=(const WeightChange& other) {
    blocks |= other.blocks;
    liquid |= other.liquid;
    add_heights(other.lowest, other.highest);
    return *this;
  }
};

struct ColumnChange {
  ColumnPos column;
  WeightChange weights;
};

/// All that was written since changes were last collected, in order of position.
struct Changes {
  std::vector<ChunkChange> chunks;
  std::vector<ColumnChange> columns;
  std::uint64_t cells = 0;
  /// The materials that were put somewhere, not just moved by flow. A rule can ignore those that never were.
  std::bitset<256> placed;
};

/// Moves the materials that these changes placed from a set to a list, which stays in order.
inline void move_placed(const Changes& changes, std::bitset<256>& unplaced, std::vector<MaterialId>& placed) {
  if ((changes.placed & unplaced).none()) return;
  for (int id = 0; id < outside; ++id) {
    if (changes.placed[id] && unplaced[id]) placed.push_back(static_cast<MaterialId>(id));
  }
  unplaced &= ~changes.placed;
  std::ranges::sort(placed);
}

}  // namespace cairn::sim
