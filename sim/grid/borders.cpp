#include "sim/grid/borders.hpp"

#include <stdexcept>

namespace cairn::sim {
namespace {

enum Side : std::uint8_t { east, south, west, north };

int fold_along(int at, int low, int high, const Edge& before, const Edge& after) {
  if (at >= low && at <= high) return at;
  const int length = high - low + 1;
  switch ((at < low ? before : after).kind) {
    case Edge::Kind::wrap:
      return low + ((at - low) % length + length) % length;
    case Edge::Kind::reflect:
      return std::clamp(at < low ? 2 * low - 1 - at : 2 * high + 1 - at, low, high);
    default:
      return at;
  }
}

}  // namespace

Borders::Borders(const Box& bounds, const Edges& edges) : bounds_(bounds), edges_(edges) {
  for (std::size_t side = 0; side < sides.size(); ++side) {
    if (edges[side].kind == Edge::Kind::wrap && edges[opposite(side)].kind != Edge::Kind::wrap) {
      throw std::invalid_argument("a side can wrap only if the opposite one does");
    }
    if (edges[side].kind != Edge::Kind::open && edges[side].material != air) {
      throw std::invalid_argument("only an open edge has a material");
    }
  }
}

CellPos Borders::fold_outside(CellPos pos) const {
  return {fold_along(pos.x, bounds_.low.x, bounds_.high.x, edges_[west], edges_[east]), pos.y,
          fold_along(pos.z, bounds_.low.z, bounds_.high.z, edges_[north], edges_[south])};
}

MaterialId Borders::beyond(CellPos pos) const {
  if (pos.y < bounds_.low.y || pos.y > bounds_.high.y) return outside;
  const std::array passed{(pos.x > bounds_.high.x), (pos.z > bounds_.high.z), (pos.x < bounds_.low.x),
                          (pos.z < bounds_.low.z)};
  MaterialId found = air;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    if (!passed[side]) continue;
    if (edges_[side].kind != Edge::Kind::open) return outside;
    if (pos.y <= edges_[side].top) found = std::max(found, edges_[side].material);
  }
  return found;
}

ColumnPos Borders::wrapped(ColumnPos column, std::size_t side) const {
  const ColumnPos far = column_of(rim(opposite(side)).low);
  return sides[side].x != 0 ? ColumnPos{far.x, column.z} : ColumnPos{column.x, far.z};
}

std::vector<ColumnPos> Borders::clamp(std::vector<ColumnPos> columns) const {
  const ColumnPos low = column_of(bounds_.low), high = column_of(bounds_.high);
  for (ColumnPos& each : columns) each = {std::clamp(each.x, low.x, high.x), std::clamp(each.z, low.z, high.z)};
  return distinct(columns);
}

LayerMask Borders::layers_of(ChunkPos chunk) const {
  const Box inside = Box::of(chunk).clipped(bounds_);
  return inside.empty() ? 0 : bit_range(within_chunk(inside.low.y), within_chunk(inside.high.y));
}

}  // namespace cairn::sim
