// Where a surface rises into plain air or sinks, only levels change, and a kernel writes those a layer at a time.
// Whatever has to lift, carry or mix something goes through a Shaft. Both give the same cells.
#include "sim/liquids/cells/pouring.hpp"

#include "sim/liquids/graph/survey.hpp"

namespace cairn::sim::hydro {

Pouring::Pouring(const Tick& tick, Column& column, Tile& tile, MaterialId liquid, std::vector<DisplacedGas>& displaced)
    : tick_(tick),
      column_(column),
      tile_(tile),
      liquid_(liquid),
      shaft_(tick.world, column, liquid, displaced),
      floor_(tick.world.bounds().low.y),
      lowest_foreign_(tile.extents.lowest_foreign) {
  for (std::size_t side = 0; side < sides.size(); ++side) {
    if (const Tile* next = tile.beside[side]) {
      lowest_foreign_ = std::min(lowest_foreign_, next->extents.lowest_foreign);
    } else if (tick.world.borders().beside(tile.pos, side)) {
      lowest_foreign_ = 0;
    }
  }
}

void Pouring::pour_by_shaft(int index) {
  const auto gain = static_cast<int>(tile_.nodes[Node::gain][index]);
  shaft_.open({&tile_, index});
  gain < 0 ? shaft_.take(-gain) : shaft_.add(gain, shaft_.top_cell());
  shaft_.close();
}

const float* Pouring::pour_awkward(Lanes runs, Heights heights) {
  const int beyond = std::min(heights.highest + 1, heights.lowest + SurfaceMoves::most_layers);
  std::bitset<SurfaceMoves::most_layers> is_laden;
  for (int height = heights.lowest; height < beyond && tile_.extents.is_laden; ++height)
    is_laden[height - heights.lowest] = !is_plain_layer(column_, floor_ + height);
  const Extents& extents = tile_.extents;
  if (beyond > heights.highest && extents.lowest_foreign >= beyond && !extents.has_falling && is_laden.none() &&
      tick_.world.materials()[liquid_].heat == 0)
    return tile_.nodes[Node::gain];

  const auto is_plain = [&](RunRef run) {
    const auto before = static_cast<int>(run.level()), after = before + static_cast<int>(run[Node::gain]);
    for (int height = std::min(before, after) / full_level; height * full_level < std::max(before, after); ++height) {
      if (height >= beyond) return false;
      if (!is_laden[height - heights.lowest] && height < extents.lowest_foreign) continue;
      const Cell cell = column_.at(run.index, floor_ + height);
      if (cell != Cell{} && cell != Cell{liquid_, cell.level}) return false;
    }
    // A new cell is like the one under it.
    const int top = (before - 1) / full_level;
    return after < before ||
           (run[Node::held] == 0 ? tick_.world.materials()[liquid_].heat == 0
                                 : column_.at(run.index, floor_ + top).holding(1) == Cell{liquid_, 1});
  };
  thread_local std::array<float, layer_cells> left;
  for (int index = runs.first; index < runs.beyond; ++index) {
    const RunRef run{&tile_, index};
    left[index] = run[Node::gain];
    if (left[index] == 0 || (is_simple(run) && is_plain(run))) continue;
    pour_by_shaft(index);
    left[index] = 0;
  }
  return left.data();
}

void Pouring::pour_by_layers(const float* gains, Lanes runs, int first_height) {
  thread_local SurfaceMoves moves;
  tick_.kernels.shallow.plan_surfaces(tile_.nodes.arrays(), gains, runs, first_height, moves);
  std::array<RowMask, SurfaceMoves::most_layers + 1> rows{};
  Heights layers;
  for (int z = chunk_index(runs.first); z < chunk_index(runs.beyond); ++z) {
    const Heights own{moves.first_in_row[z], moves.last_in_row[z]};
    if (!own.any()) continue;
    layers |= own;
    rows[own.lowest].bits ^= bit(z);
    rows[own.highest + 1].bits ^= bit(z);
  }
  constexpr int layers_ahead = 3;
  int fetched = INT32_MIN;
  RowMask live;
  for (int layer = layers.lowest; layer <= layers.highest; ++layer) {
    if ((live.bits ^= rows[layer].bits) == 0) continue;
    const int height = first_height + layer, y = floor_ + height;
    const int farthest = y + std::min(layers_ahead, layers.highest - layer);
    for (fetched = std::max(fetched, y); fetched < farthest;) prefetch_matter(column_, ++fetched, runs);
    Chunk& chunk = column_.writable_chunk(chunk_index(y));
    tick_.kernels.shallow.write_surfaces(moves, layer, live, liquid_,
                                         chunk.writable_layer(material_plane, within_chunk(y)),
                                         chunk.writable_layer(level_plane, within_chunk(y)));
    column_.note_surfaces(y, live);
    tile_.extents.lowest_liquid = std::min(tile_.extents.lowest_liquid, height);
    tile_.extents.highest_liquid = std::max(tile_.extents.highest_liquid, height);
    if (height + 1 < lowest_foreign_) continue;
    for (const Part part : parts) column_.note_layer(y, part, live);
  }
  column_.note_cells(moves.cells);
  if (moves.filled.any())
    column_.note_weights({{}, moves.filled, floor_ + moves.lowest_filled, floor_ + moves.highest_filled});
}

bool Pouring::pour(Lanes top_runs, Lanes lower_runs) {
  bool has_poured = false;
  for (int index = std::max(first_lower, lower_runs.first); index < std::min(lower_runs.beyond, tile_.size());
       ++index) {
    if (tile_.nodes[Node::gain][index] == 0) continue;
    has_poured = true;
    pour_by_shaft(index);
  }
  const auto [lowest, highest] = tick_.kernels.shallow.bound_surfaces(tile_.nodes.arrays(), top_runs);
  if (lowest > highest) return has_poured;
  // From one lower, since a new cell is like the one under it.
  const Heights heights{std::max(lowest - 1, 0), std::min(highest, tick_.world.bounds().size().y - 1)};
  pour_by_layers(pour_awkward(top_runs, heights), top_runs, heights.lowest);
  return true;
}

}  // namespace cairn::sim::hydro
