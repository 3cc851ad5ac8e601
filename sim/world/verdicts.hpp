// The utilisation that the last solve gave a block is kept with the cells. So it is saved, paged and hashed as they
// are, and whether a structure has been solved does not depend on what is in memory.
#pragma once

#include "sim/grid/column.hpp"

namespace cairn::sim {

/// A block's utilisation, as two planes hold it.
class VerdictMark {
 public:
  static constexpr Fixed step = fixed_one / 1024, most = step * (UINT16_MAX - 2);

  /// Of a block that is part of no solve.
  VerdictMark() = default;
  /// Of one whose first solve is under way.
  static VerdictMark pending() { return VerdictMark(1); }
  static VerdictMark of(Fixed utilisation) { return VerdictMark(2 + (std::min(utilisation, most) + step / 2) / step); }
  static VerdictMark at(const Column& column, int spot, int y) {
    return VerdictMark(column.chunk(chunk_index(y)).at(verdict_planes, spot, within_chunk(y)));
  }

  bool operator==(const VerdictMark&) const = default;
  explicit operator bool() const { return value_ != 0; }
  [[nodiscard]] bool has_figure() const { return value_ > 1; }
  [[nodiscard]] Fixed utilisation() const { return has_figure() ? (value_ - 2) * step : 0; }

  void write(Column& column, int spot, int y) const {
    const VerdictMark old = at(column, spot, y);
    if (old == *this) return;
    Chunk& chunk = column.writable_chunk(chunk_index(y));
    chunk.writable_layer(low_verdict_plane, within_chunk(y))[spot] = static_cast<std::uint8_t>(value_);
    if ((old.value_ ^ value_) >> 8 != 0)
      chunk.writable_layer(high_verdict_plane, within_chunk(y))[spot] = static_cast<std::uint8_t>(value_ >> 8);
    column.note_judged(y);
  }

 private:
  explicit VerdictMark(std::int64_t value) : value_(static_cast<std::uint16_t>(value)) {}

  std::uint16_t value_ = 0;
};

inline bool may_have_marks(const Column& column, int y) {
  return !column.chunk(chunk_index(y)).is_zero(verdict_planes, within_chunk(y));
}

inline bool may_have_marks(const Column& column) {
  for (int chunk_y = column.lowest_chunk(); chunk_y <= column.highest_chunk(); ++chunk_y) {
    const Chunk& chunk = column.chunk(chunk_y);
    if ((chunk.nonzero_layers(verdict_planes[0]) | chunk.nonzero_layers(verdict_planes[1])) != 0) return true;
  }
  return false;
}

}  // namespace cairn::sim
