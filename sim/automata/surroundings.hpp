#pragma once

#include "sim/tick/tick.hpp"

namespace cairn::sim {

/// Finds the counted materials in and around a chunk's layers, as rules see those through the world's edges. Going up
/// through the chunk, it reads each layer once for each count.
class Surroundings {
 public:
  Surroundings(const Tick& tick, std::span<const NeighbourCount> counts)
      : tick_(tick), counts_(counts), found_(counts.size()) {}

  /// Good until the next call for that count. It is quickest if the chunks come in order.
  WideLayers around(ChunkPos chunk, int y, std::size_t count);

 private:
  /// Keeps what was read of the last few layers.
  template <class Value>
  class Recent {
   public:
    /// Calls `read(height in the world, value)` unless it has that layer.
    Value& at(ChunkPos chunk, int y, auto read) {
      const std::size_t slot = (y + WideLayer::margin) % depth;
      const CellPos key = corner_of(chunk) + CellPos{0, y, 0};
      if (std::exchange(keys_[slot], key) != key) read(key.y, values_[slot]);
      return values_[slot];
    }

   private:
    static constexpr std::size_t depth = 2 * WideLayer::margin + 1;

    std::array<std::optional<CellPos>, depth> keys_{};
    std::array<Value, depth> values_;
  };

  /// A cell in sight that is not where the columns around would have it.
  struct Stray {
    int x, z;
    MaterialId material;
  };

  void find_columns();
  /// Null for air. It notes if the column's cells are not all in line with the chunk's.
  const Column* column_at(ColumnPos pos);
  void find_strays(int y, std::vector<Stray>& strays) const;
  void read(int y, const NeighbourCount& count, WideLayer& layer);

  const Tick& tick_;
  std::span<const NeighbourCount> counts_;
  ChunkPos chunk_;
  std::optional<ColumnPos> middle_;                        ///< Of `columns_`.
  std::array<std::array<const Column*, 3>, 3> columns_{};  ///< By x, then z.
  bool has_strays_ = false;
  std::vector<Recent<WideLayer>> found_;  ///< By count.
  Recent<std::vector<Stray>> strays_;
};

/// Calls `visit(column)` for those that are in sight of this one across the world's edges, and perhaps for some that
/// are next to it.
template <class Visit>
void for_each_column_across(const Borders& borders, ColumnPos column, Visit visit) {
  const Box& bounds = borders.bounds();
  const Box own = Box::of({column.x, chunk_index(bounds.low.y), column.z}).clipped(bounds);
  if (own.empty() || bounds.contains(Box{own.low - CellPos{2, 0, 2}, own.high + CellPos{2, 0, 2}})) return;
  const auto along = [&](int CellPos::*axis, auto then) {
    std::optional<int> last;
    const int low = own.low.*axis, high = own.high.*axis;
    for (const int at : {low - 2, low - 1, low, high + 1, high + 2}) {
      CellPos pos = own.low;
      pos.*axis = at;
      pos = borders.fold(pos);
      const int index = chunk_index(pos.*axis);
      if (bounds.contains(pos) && std::exchange(last, index) != index) then(index);
    }
  };
  along(&CellPos::x, [&](int x) { along(&CellPos::z, [&](int z) { visit(ColumnPos{x, z}); }); });
}

}  // namespace cairn::sim
