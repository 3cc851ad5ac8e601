#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>

namespace cairn::sim {

inline constexpr int chunk_bits = 5;
inline constexpr int chunk_edge = 1 << chunk_bits;
inline constexpr int chunk_last = chunk_edge - 1;
inline constexpr int layer_cells = chunk_edge * chunk_edge;

/// A cell, or a step between cells. y is up.
struct CellPos {
  std::int32_t x = 0, y = 0, z = 0;

  auto operator<=>(const CellPos&) const = default;
  constexpr CellPos operator+(CellPos step) const { return {x + step.x, y + step.y, z + step.z}; }
  constexpr CellPos operator-(CellPos step) const { return {x - step.x, y - step.y, z - step.z}; }
};

/// All the chunks that lie above one another.
struct ColumnPos {
  std::int32_t x = 0, z = 0;

  auto operator<=>(const ColumnPos&) const = default;
};

struct ChunkPos {
  std::int32_t x = 0, y = 0, z = 0;

  [[nodiscard]] constexpr ColumnPos column() const { return {x, z}; }
  bool operator==(const ChunkPos&) const = default;
  /// The order in which results are merged: column by column, each from the bottom.
  constexpr std::strong_ordering operator<=>(const ChunkPos& other) const {
    return column() != other.column() ? column() <=> other.column() : y <=> other.y;
  }
};

/// Of a world's lowest corner from zero, on each axis.
inline constexpr int farthest_origin = 1 << 24;

/// For look-up only: no result may follow the order of a hash table.
struct PosHash {
  std::size_t operator()(ColumnPos p) const { return (*this)(ChunkPos{p.x, 0, p.z}); }
  std::size_t operator()(CellPos p) const { return (*this)(ChunkPos{p.x, p.y, p.z}); }
  std::size_t operator()(ChunkPos p) const {
    return static_cast<std::size_t>(p.x) * 73856093U ^ static_cast<std::size_t>(p.y) * 19349663U ^
           static_cast<std::size_t>(p.z) * 83492791U;
  }
};

// A shift rounds down; division would put x = -1 in chunk 0.
constexpr int chunk_index(int coordinate) { return coordinate >> chunk_bits; }
constexpr int within_chunk(int coordinate) { return coordinate & chunk_last; }
constexpr ChunkPos chunk_of(CellPos p) { return {chunk_index(p.x), chunk_index(p.y), chunk_index(p.z)}; }
constexpr ColumnPos column_of(CellPos p) { return chunk_of(p).column(); }
constexpr CellPos corner_of(ChunkPos p) { return {p.x * chunk_edge, p.y * chunk_edge, p.z * chunk_edge}; }

/// A cell's index within its layer of a chunk.
constexpr int spot_of(int x, int z) { return within_chunk(z) * chunk_edge + within_chunk(x); }
constexpr CellPos cell_at(ColumnPos column, int spot, int y) {
  return {column.x * chunk_edge + within_chunk(spot), y, column.z * chunk_edge + chunk_index(spot)};
}

inline constexpr CellPos up{0, 1, 0};
inline constexpr std::array<CellPos, 4> sides{{{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}}};
inline constexpr std::array<CellPos, 6> faces{{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}, {0, 1, 0}}};

/// Calls `visit` for a column and those within `reach` of it, whether or not they are in a world.
template <class Visit>
void for_each_column_around(ColumnPos middle, int reach, Visit visit) {
  for (int x = middle.x - reach; x <= middle.x + reach; ++x) {
    for (int z = middle.z - reach; z <= middle.z + reach; ++z) visit(ColumnPos{x, z});
  }
}

/// Both corners are included.
struct Box {
  CellPos low, high;

  auto operator<=>(const Box&) const = default;

  static constexpr Box between(CellPos a, CellPos b) { return Box{a, a}.joined({b, b}); }
  static constexpr Box around(CellPos centre, int radius) { return Box{centre, centre}.grown(radius); }
  static constexpr Box of(ChunkPos chunk) {
    return {corner_of(chunk), corner_of(chunk) + CellPos{chunk_last, chunk_last, chunk_last}};
  }

  [[nodiscard]] constexpr bool empty() const { return low.x > high.x || low.y > high.y || low.z > high.z; }
  [[nodiscard]] constexpr bool contains(CellPos p) const {
    return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y && p.z >= low.z && p.z <= high.z;
  }
  [[nodiscard]] constexpr bool contains(const Box& other) const { return contains(other.low) && contains(other.high); }
  [[nodiscard]] constexpr CellPos size() const { return high - low + CellPos{1, 1, 1}; }
  /// Only for a box inside a world, where it cannot overflow.
  [[nodiscard]] constexpr std::int64_t volume() const {
    return empty() ? 0 : std::int64_t{size().x} * size().y * size().z;
  }
  [[nodiscard]] constexpr Box grown(int by) const { return {low - CellPos{by, by, by}, high + CellPos{by, by, by}}; }
  [[nodiscard]] constexpr Box clipped(const Box& to) const { return {most(low, to.low), least(high, to.high)}; }
  [[nodiscard]] constexpr Box joined(const Box& with) const { return {least(low, with.low), most(high, with.high)}; }
  /// Its outermost cells toward one of the four sides.
  [[nodiscard]] constexpr Box side(CellPos toward) const {
    return {{toward.x > 0 ? high.x : low.x, low.y, toward.z > 0 ? high.z : low.z},
            {toward.x < 0 ? low.x : high.x, high.y, toward.z < 0 ? low.z : high.z}};
  }
  /// The cell of this box that is nearest.
  [[nodiscard]] constexpr CellPos clamp(CellPos p) const { return least(most(p, low), high); }
  [[nodiscard]] constexpr bool overlaps(const Box& other) const { return !clipped(other).empty(); }
  /// Whether it overlaps a chunk, however far out that is.
  [[nodiscard]] constexpr bool reaches(ChunkPos chunk) const {
    const ChunkPos first = chunk_of(low);
    const ChunkPos last = chunk_of(high);
    return Box{{first.x, first.y, first.z}, {last.x, last.y, last.z}}.contains(CellPos{chunk.x, chunk.y, chunk.z});
  }
  [[nodiscard]] constexpr bool reaches(ColumnPos column) const {
    return reaches(ChunkPos{column.x, chunk_index(low.y), column.z});
  }
  [[nodiscard]] constexpr std::int64_t chunk_count() const {
    const ChunkPos first = chunk_of(low);
    const ChunkPos last = chunk_of(high);
    return empty() ? 0 : std::int64_t{last.x - first.x + 1} * (last.y - first.y + 1) * (last.z - first.z + 1);
  }

  template <class Visit>
  void for_each_cell(Visit visit) const {
    for (int y = low.y; y <= high.y; ++y) {
      for (int z = low.z; z <= high.z; ++z) {
        for (int x = low.x; x <= high.x; ++x) visit(CellPos{x, y, z});
      }
    }
  }

  template <class Visit>
  void for_each_chunk(Visit visit) const {
    if (empty()) return;
    for (int x = chunk_index(low.x); x <= chunk_index(high.x); ++x) {
      for (int z = chunk_index(low.z); z <= chunk_index(high.z); ++z) {
        for (int y = chunk_index(low.y); y <= chunk_index(high.y); ++y) visit(ChunkPos{x, y, z});
      }
    }
  }

  template <class Visit>
  void for_each_column(Visit visit) const {
    Box{low, {high.x, low.y, high.z}}.for_each_chunk([&](ChunkPos chunk) { visit(chunk.column()); });
  }

 private:
  static constexpr CellPos least(CellPos a, CellPos b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
  }
  static constexpr CellPos most(CellPos a, CellPos b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
  }
};

static_assert(chunk_of({-1, 0, 32}) == ChunkPos{-1, 0, 1});

}  // namespace cairn::sim
