// Growing some cells to all that they are joined to, a row of bits at a time.
#pragma once

#include <utility>

#include "sim/grid/cell_set.hpp"

namespace cairn::sim {

/// Spreads bits along the stretches of a row that they are in.
constexpr std::uint32_t spread(std::uint32_t bits, std::uint32_t row) {
  for (std::uint32_t step = 1, rising = row, falling = row; step < chunk_edge && bits != row; step *= 2) {
    bits |= (bits << step & rising) | (bits >> step & falling);
    rising &= rising << step;
    falling &= falling >> step;
  }
  return bits;
}

/// Grows the cells within `open`, which must hold them. It starts from the rows that are `due`, and returns all that it
/// came to.
inline RowMask flood(Footprint& cells, const Footprint& open, RowMask due) {
  RowMask reached;
  while (due.bits != 0) {
    const int z = std::countr_zero(due.bits);
    due.bits &= ~bit(z);
    reached.bits |= bit(z);
    const std::uint32_t row = cells.rows[z] = spread(cells.rows[z], open.rows[z]);
    for (const int next : {std::max(z - 1, 0), std::min(z + 1, chunk_last)}) {
      const std::uint32_t more = row & open.rows[next] & ~cells.rows[next];
      cells.rows[next] |= more;
      due.bits |= more != 0 ? bit(next) : 0;
    }
  }
  return reached;
}

/// The same in a chunk, from the cells in some layers. Returns all the layers that it came to.
inline LayerMask flood(ChunkMask& cells, const ChunkMask& open, LayerMask due) {
  std::array<RowMask, chunk_edge> due_rows{};
  for_each_bit(due, [&](int y) { due_rows[y] = cells[y].used_rows(); });
  LayerMask reached = 0;
  while (due != 0) {
    const int y = std::countr_zero(due);
    due &= ~bit(y);
    reached |= bit(y);
    const RowMask rows = flood(cells[y], open[y], std::exchange(due_rows[y], {}));
    for (const int next : {y - 1, y + 1}) {
      if (chunk_index(next) != 0) continue;
      for_each_bit(rows.bits, [&](int z) {
        const std::uint32_t more = cells[y].rows[z] & open[next].rows[z] & ~cells[next].rows[z];
        cells[next].rows[z] |= more;
        due_rows[next].bits |= more != 0 ? bit(z) : 0;
      });
      due |= due_rows[next].bits != 0 ? bit(next) : 0;
    }
  }
  return reached;
}

}  // namespace cairn::sim
