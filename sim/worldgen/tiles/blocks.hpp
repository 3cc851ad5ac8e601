#pragma once

#include <vector>

#include "core/cell.hpp"
#include "core/coordinates.hpp"

namespace cairn::tiles {

struct Block {
  sim::MaterialId material = sim::air;
  std::uint32_t colour = 0;  ///< As 0xRRGGBB.

  bool operator==(const Block&) const = default;
};

/// The cells of a tile.
class Blocks {
 public:
  explicit Blocks(sim::CellPos size) : bounds_{{}, size - sim::CellPos{1, 1, 1}}, blocks_(bounds_.volume()) {}

  [[nodiscard]] const sim::Box& bounds() const { return bounds_; }
  const Block& operator[](sim::CellPos pos) const { return blocks_[index_of(pos)]; }
  Block& operator[](sim::CellPos pos) { return blocks_[index_of(pos)]; }
  [[nodiscard]] std::size_t index_of(sim::CellPos pos) const {
    return (pos.y * (bounds_.high.z + 1) + pos.z) * (bounds_.high.x + 1) + pos.x;
  }

 private:
  sim::Box bounds_;
  std::vector<Block> blocks_;
};

/// Where a cell goes when a tile of this width is turned.
constexpr sim::CellPos turned_cell(sim::CellPos pos, int turn, int width) {
  for (; turn > 0; --turn) pos = {width - 1 - pos.z, pos.y, pos.x};
  return pos;
}

constexpr sim::Box turned_box(const sim::Box& box, int turn, int width) {
  return sim::Box::between(turned_cell(box.low, turn, width), turned_cell(box.high, turn, width));
}

struct Run {
  sim::Box box;
  Block block;
};

/// All that is not air, as few boxes that do not overlap.
std::vector<Run> merge_runs(Blocks blocks);

}  // namespace cairn::tiles
