#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/edges.hpp"
#include "sim/grid/wake_list.hpp"

namespace cairn::sim {

/// A world's bounds with its edges: which cell, chunk or column is next to which.
class Borders {
 public:
  /// Throws std::invalid_argument if a side wraps and the opposite one does not.
  Borders(const Box& bounds, const Edges& edges);

  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] const Edge& edge(std::size_t side) const { return edges_[side]; }
  [[nodiscard]] const Edges& edges() const { return edges_; }
  /// Whether a column holds cells that touch a side.
  [[nodiscard]] bool is_on_rim(ColumnPos column) const {
    const ColumnPos first = column_of(bounds_.low);
    const ColumnPos last = column_of(bounds_.high);
    return column.x == first.x || column.x == last.x || column.z == first.z || column.z == last.z;
  }
  /// The cells that touch a side.
  [[nodiscard]] Box rim(std::size_t side) const { return bounds_.side(sides[side]); }

  /// Brings a place that is beyond a wrapping or reflecting edge back inside. Any other stays as it is.
  [[nodiscard]] CellPos fold(CellPos pos) const { return bounds_.contains(pos) ? pos : fold_outside(pos); }
  /// For a place that `fold` leaves outside: what an open edge has there, or else `outside`.
  [[nodiscard]] MaterialId beyond(CellPos pos) const;

  /// Across a wrapping edge too. None beyond any other.
  [[nodiscard]] std::optional<ColumnPos> beside(ColumnPos column, std::size_t side) const {
    const ColumnPos next{column.x + sides[side].x, column.z + sides[side].z};
    if (bounds_.reaches(next)) return next;
    return edges_[side].kind == Edge::Kind::wrap ? std::optional(wrapped(column, side)) : std::nullopt;
  }
  /// Calls `visit(ChunkLayers)` for these layers, and those of the world that share a face with them.
  template <class Visit>
  void for_each_around(const ChunkLayers& change, Visit visit) const {
    const auto visit_any = [&](ChunkPos chunk, LayerMask layers) {
      if (layers != 0) visit(ChunkLayers{chunk, layers});
    };
    const auto [x, y, z] = change.chunk;
    const LayerMask inside = layers_of(change.chunk);
    if (inside == 0) return;
    visit_any(change.chunk, (change.layers | change.layers << 1 | change.layers >> 1) & inside);
    if (y > chunk_index(bounds_.low.y)) visit_any({x, y - 1, z}, change.layers << chunk_last);
    if (y < chunk_index(bounds_.high.y)) visit_any({x, y + 1, z}, change.layers >> chunk_last);
    for (std::size_t side = 0; side < sides.size(); ++side) {
      if (const auto next = beside({x, z}, side)) visit_any({next->x, y, next->z}, change.layers & inside);
    }
  }
  /// Calls `visit` for the world's columns within `reach` of one of them, perhaps more than once.
  template <class Visit>
  void for_each_near(ColumnPos column, int reach, Visit visit) const {
    const auto along = [&](ColumnPos from, std::size_t axis, auto then) {
      // The last column before a wrapping edge may be narrow enough to see across.
      const int steps = edges_[axis].kind == Edge::Kind::wrap ? 2 * reach : reach;
      then(from);
      for (const std::size_t side : {axis, opposite(axis)}) {
        std::optional<ColumnPos> next = from;
        for (int step = 0; step < steps && (next = beside(*next, side)); ++step) then(*next);
      }
    };
    if (bounds_.reaches(column)) along(column, 0, [&](ColumnPos each) { along(each, 1, visit); });
  }

  /// The world's nearest columns to these, in order and each once. A tile of flow may overhang the edge.
  [[nodiscard]] std::vector<ColumnPos> clamp(std::vector<ColumnPos> columns) const;

  /// The layers of a chunk that are inside the world.
  [[nodiscard]] LayerMask layers_of(ChunkPos chunk) const;

 private:
  [[nodiscard]] ColumnPos wrapped(ColumnPos column, std::size_t side) const;
  [[nodiscard]] CellPos fold_outside(CellPos pos) const;

  Box bounds_;
  Edges edges_;
};

}  // namespace cairn::sim
