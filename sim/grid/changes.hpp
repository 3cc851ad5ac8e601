#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/cell.hpp"
#include "sim/grid/tally.hpp"
#include "sim/grid/wake_list.hpp"

namespace cairn::sim {

/// The parts of a layer that lie in different tiles when the tiles are shifted (see sim/flow/flow_tile.hpp).
enum Part : std::uint8_t { inner_part, west_part, north_part, corner_part };
inline constexpr std::array parts{inner_part, west_part, north_part, corner_part};

/// West is x = 0 and north is z = 0.
constexpr Part part_of(int spot) {
  return static_cast<Part>((within_chunk(spot) == 0 ? west_part : 0) | (spot < chunk_edge ? north_part : 0));
}

/// Which parts hold any of the cells.
inline std::array<bool, parts.size()> parts_of(Footprint cells) {
  const std::uint32_t first = std::exchange(cells.rows[0], 0);
  const std::uint32_t later_rows = cells.any_row();
  return {later_rows > 1, (later_rows & 1) != 0, first > 1, (first & 1) != 0};
}

struct ChunkChange {
  ChunkPos chunk;
  std::array<LayerMask, parts.size()> layers_by_part{};
  LayerMask solids = 0;        ///< The layers in which one may have come or gone.
  RowMask rows{};              ///< At least those that changed, in any layer.
  std::uint32_t solid_xs = 0;  ///< A bit for each x at which a solid may have come or gone.
  LayerMask surfaces =
      0;  ///< Where a liquid rose or sank with nothing near that could move for it. They are in no part.
  LayerMask burning = 0;  ///< At least those of its layers in which something burns.

  [[nodiscard]] LayerMask layers_of_parts() const {
    return layers_by_part[0] | layers_by_part[1] | layers_by_part[2] | layers_by_part[3];
  }
  [[nodiscard]] LayerMask layers() const { return layers_of_parts() | surfaces; }
};

inline ChunkChange all_of(ChunkPos chunk) {
  return {
      chunk,     {all_layers, all_layers, all_layers, all_layers}, all_layers, RowMask::all(), RowMask::all().bits, 0,
      all_layers};
}

/// Seen from above: where, in a column of chunks, something changed that a structure can feel.
struct WeightChange {
  Footprint blocks;  ///< A powder, or a solid that is analysed, came, went or charred.
  Footprint liquid;  ///< A cell became, or ceased to be, full of a liquid.
  int lowest = INT32_MAX, highest = INT32_MIN;

  static WeightChange of_whole_column(const Box& bounds) {
    return {Footprint::whole(), {}, bounds.low.y, bounds.high.y};
  }

  void add_heights(int low, int high) {
    lowest = std::min(lowest, low);
    highest = std::max(highest, high);
  }
  void add_block(CellPos pos) {
    blocks.add(spot_of(pos.x, pos.z));
    add_heights(pos.y, pos.y);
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

template <class Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

/// All that was written since changes were last collected, in order of position.
struct Changes {
  std::vector<ChunkChange> chunks{};
  std::vector<ColumnChange> columns{};
  std::vector<ChunkLayers> conducted{};  ///< Where heat, a timer or the quantity changed, but no matter.
  std::uint64_t cells = 0;
  Tally tally{};
  bool warm = false;  ///< Something was placed that is not at the ambient temperature.
  /// The materials that were put somewhere, not just moved by flow. A system can ignore those that never were.
  std::bitset<256> placed{};
  const void* author = nullptr;  ///< The system that made them all, if one did.

  [[nodiscard]] bool any() const { return !chunks.empty() || !conducted.empty(); }
  /// The others must lie further on.
  void take_from(Changes& later) {
    append(chunks, later.chunks);
    append(columns, later.columns);
    append(conducted, later.conducted);
    cells += later.cells;
    tally.take_from(later.tally);
    warm |= later.warm;
    placed |= later.placed;
  }
};

/// Says that all cells of these columns changed, which has systems look at them again.
inline Changes as_if_changed(const Box& bounds, std::span<const ColumnPos> columns) {
  Changes changes;
  for (const auto [x, z] : columns) {
    for (int y = chunk_index(bounds.low.y); y <= chunk_index(bounds.high.y); ++y)
      changes.chunks.push_back(all_of({x, y, z}));
  }
  return changes;
}

/// Those of a system's materials that a world has ever held. Until there is one, the system costs nothing.
class SoughtMaterials {
 public:
  void seek(MaterialId id) { unplaced_.set(id); }
  void notice(const Changes& changes) {
    if ((changes.placed & unplaced_).none()) return;
    for (int id = 0; id < outside; ++id) {
      if (changes.placed[id] && unplaced_[id]) placed_.push_back(static_cast<MaterialId>(id));
    }
    unplaced_ &= ~changes.placed;
    std::ranges::sort(placed_);
  }
  /// In order.
  [[nodiscard]] const std::vector<MaterialId>& placed() const { return placed_; }

 private:
  std::bitset<256> unplaced_;
  std::vector<MaterialId> placed_;
};

}  // namespace cairn::sim
