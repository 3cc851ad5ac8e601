#include "sim/liquids/system/notices.hpp"

#include "sim/liquids/graph/hatches.hpp"

namespace cairn::sim::hydro {
namespace {

RowMask grown(RowMask rows, int by) {
  for (; by > 0; --by) rows.bits |= rows.bits << 1 | rows.bits >> 1;
  return rows;
}

void add_beside(const Borders& borders, ColumnPos pos, std::uint32_t xs, const Notice& own, int reach,
                Notices& notices) {
  const auto [low, high] = area_of(borders.bounds(), pos);
  const std::uint32_t near_xs = grown({xs}, reach - 1).bits, near_zs = grown(own.rows, reach - 1).bits;
  const std::array is_near{near_xs & bit(high.x), near_zs & bit(high.z), near_xs & bit(low.x), near_zs & bit(low.z)};
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const std::optional<ColumnPos> next = is_near[side] != 0 ? borders.beside(pos, side) : std::nullopt;
    if (!next) continue;
    Notice notice = own;
    const Box there = area_of(borders.bounds(), *next);
    if (side % 2 == 1) notice.rows = grown({bit(side == 1 ? there.low.z : there.high.z)}, reach - 1);
    notices[*next] |= notice;
  }
}

}  // namespace

void add_notices(const Borders& borders, const Changes& changes, Notices& notices) {
  // A column that is only loaded or resumed must not wake the next, which might be paused, and then wake it in turn.
  const bool is_real = changes.cells > 0;
  for (const ChunkChange& change : changes.chunks) {
    const int floor = corner_of(change.chunk).y;
    const auto heights_of = [&](LayerMask layers) {
      return Heights{floor + std::countr_zero(layers), floor + chunk_last - std::countl_zero(layers)};
    };
    Notice notice = Notice::of_cells(change.rows, heights_of(change.layers()));
    if (change.solids != 0) {
      notice.stale.is_reshaped = true;
      notice.stale.rebuilt = heights_of(change.solids);
      if (is_real) add_beside(borders, change.chunk.column(), change.solid_xs, notice, widest_shaft, notices);
      notice.rows = grown(notice.rows, widest_shaft);
    }
    notices[change.chunk.column()] |= notice;
  }
  for (const auto& [column, weights] : changes.columns) {
    if (!weights.blocks.any()) continue;
    const Notice notice{weights.blocks.used_rows(), {weights.lowest, weights.highest}};
    notices[column].stale.is_reshaped = true;
    if (is_real) add_beside(borders, column, weights.blocks.any_row(), notice, 1, notices);
  }
}

bool holds_any(const Tick& tick, ColumnPos pos, int lowest, int highest, MaterialId least, MaterialId most) {
  const Column* column = tick.world.find_column(pos);
  const Box& bounds = tick.world.bounds();
  for (int y = std::max(lowest, bounds.low.y); column != nullptr && y <= std::min(highest, bounds.high.y); ++y) {
    if (column->chunk(chunk_index(y)).is_zero(level_plane, within_chunk(y))) continue;
    const std::uint8_t* ids = column->layer(material_plane, y);
    const bool is_mixed = (column->chunk(chunk_index(y)).mixed_layers(material_plane) & bit(within_chunk(y))) != 0;
    if (is_mixed ? tick.kernels.find(ids, least, most).any() : ids[0] >= least && ids[0] <= most) return true;
  }
  return false;
}

bool is_near_any(const Tick& tick, ColumnPos pos, int lowest, int highest, MaterialId least, MaterialId most) {
  if (holds_any(tick, pos, lowest, highest, least, most)) return true;
  const Borders& borders = tick.world.borders();
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const std::optional<ColumnPos> next = borders.beside(pos, side);
    const MaterialId supplied = borders.edge(side).material;
    if (next ? holds_any(tick, *next, lowest, highest, least, most) : supplied >= least && supplied <= most)
      return true;
  }
  return false;
}

}  // namespace cairn::sim::hydro
