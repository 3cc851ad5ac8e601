#pragma once

#include <array>

#include "sim/kernels/kernels.hpp"
#include "sim/world/world.hpp"

namespace cairn::sim {

/// A shaft of 32 × 32 cells through the world's whole height, within which the flow kernels pair cells up.
///
/// On every other tick a tile is shifted by one cell along x and z, so that it takes in the west and north edges of
/// three more columns. A cell is then paired with its other neighbours, and the kernels never meet a border.
class FlowTile {
 public:
  struct Place {
    ColumnPos pos;
    bool shifted;
    Rows rows;                                    ///< No others are read or written.
    std::array<Column*, parts.size()> columns{};  ///< Null if beyond the world, or not covered.
  };

  /// Opens the columns that a tile covers, so it is not for a parallel loop.
  static Place open(World& world, ColumnPos pos, bool shifted, Rows rows);
  FlowTile(const Box& bounds, const Kernels& kernels, const Place& place);

  [[nodiscard]] ColumnPos pos() const { return pos_; }
  [[nodiscard]] Rows rows() const { return rows_; }

  /// Cells beyond the world read as `outside`. Above it, the copy is left unfilled.
  void read_materials(int y, FlowLayer& layer, FlowLayer& copy) const;
  /// The other planes, which only a step with loose matter needs.
  void read_rest(int y, FlowLayer& layer, FlowLayer& copy) const;
  /// Leaves `layer` unfit for further steps.
  void write(int y, FlowLayer& layer, const LayerDifference& difference);
  /// Call once, after the last write.
  void finish(Tally& faded);

 private:
  [[nodiscard]] const Chunk& chunk(Part part, int y) const;
  void prefetch(int y) const;
  void read_plane(Plane plane, int y, FlowLayer& layer, FlowLayer& copy) const;
  void write_part(Part part, Plane plane, int y, const FlowLayer& layer);
  void mark_outside(FlowLayer& layer, MaterialId as) const;
  [[nodiscard]] Footprint in_column(Part part, const Footprint& of_tile) const;

  const Kernels* kernels_;
  ColumnPos pos_;
  bool shifted_;
  Rows rows_;
  int top_;
  std::array<Column*, parts.size()> columns_;
  Footprint beyond_;
  bool reaches_beyond_;
  WeightChange weights_;
};

}  // namespace cairn::sim
