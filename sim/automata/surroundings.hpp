#pragma once

#include "sim/tick/tick.hpp"

namespace cairn::sim {

/// Reads a chunk's layers with the cells around them, as rules see those through the world's edges. Going up through
/// the chunk, it reads each layer once.
class Surroundings {
 public:
  Surroundings(const World& world, ChunkPos chunk);

  /// Good until the next call.
  WideLayers around(int y, int reach);

 private:
  struct Held {
    int y = INT32_MIN;
    WideLayer layer;
  };

  void find_columns();
  const WideLayer& hold(int y);
  void read(int y, WideLayer& layer);

  const World& world_;
  CellPos corner_;
  bool looked_ = false;
  /// The margin lies in whole chunks, each in line with this one, so it can be copied row by row.
  bool regular_ = true;
  std::array<std::array<const Column*, 3>, 3> columns_{};  ///< By z, then x. Null is air.
  std::array<Held, 2 * WideLayer::margin + 1> held_;
};

/// Calls `visit(column)` for each that has a cell within the margin of this one, itself included; for some, twice.
template <class Visit>
void for_each_column_in_sight(const Borders& borders, ColumnPos column, Visit visit) {
  const Box own = Box::of({column.x, chunk_index(borders.bounds().low.y), column.z}).clipped(borders.bounds());
  if (own.empty()) return;
  if (borders.bounds().contains(Box{own.low - CellPos{2, 0, 2}, own.high + CellPos{2, 0, 2}})) {
    return for_each_column_around(column, 1, visit);
  }
  for (const int x : {own.low.x - 2, own.low.x - 1, own.low.x, own.high.x + 1, own.high.x + 2}) {
    for (const int z : {own.low.z - 2, own.low.z - 1, own.low.z, own.high.z + 1, own.high.z + 2}) {
      const CellPos pos = borders.fold({x, own.low.y, z});
      if (borders.bounds().contains(pos)) visit(column_of(pos));
    }
  }
}

}  // namespace cairn::sim
