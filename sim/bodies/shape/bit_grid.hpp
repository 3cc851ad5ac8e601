#pragma once

#include <cstring>
#include <vector>

#include "core/masks.hpp"

namespace cairn::sim::rigid {

/// A bit for each cell of a box. The two cells beyond it on each side may be read too, and are clear.
class BitGrid {
 public:
  BitGrid() = default;
  explicit BitGrid(const Box& box)
      : box_(box),
        row_bytes_((box.size().x + 2 * rim + 7) / 8),
        layer_bytes_(row_bytes_ * (box.size().z + 2 * rim)),
        bytes_(layer_bytes_ * (box.size().y + 2 * rim) + sizeof(Word)) {}

  [[nodiscard]] const Box& box() const { return box_; }
  /// For any cell.
  [[nodiscard]] bool has(CellPos pos) const { return box_.contains(pos) && (row(pos) & 1) != 0; }
  void add(CellPos pos) { bytes_[offset_of(pos)] |= 1U << shift_of(pos); }
  void remove(CellPos pos) { bytes_[offset_of(pos)] &= ~(1U << shift_of(pos)); }
  /// The 32 cells from one along x. Those that may not be read hold anything.
  [[nodiscard]] std::uint32_t row(CellPos first) const { return word_at(offset_of(first)) >> shift_of(first); }
  void add_row(CellPos first, std::uint32_t bits) {
    const Word word = word_at(offset_of(first)) | Word{bits} << shift_of(first);
    std::memcpy(&bytes_[offset_of(first)], &word, sizeof word);
  }
  void add_box(const Box& part) {
    for_each_row(part, [&](CellPos first, std::uint32_t bits) { add_row(first, bits); });
  }

  /// Of a neighbour, in what `around` gives.
  static constexpr std::uint32_t bit_of(CellPos step) { return bit(9 * step.y + 3 * step.z + step.x + 13); }
  /// A cell and its 26 neighbours. It must be in the box or beside it.
  [[nodiscard]] std::uint32_t around(CellPos pos) const {
    pos = pos - CellPos{1, 1, 1};
    const std::size_t first = offset_of(pos), shift = shift_of(pos);
    std::uint32_t bits = 0;
    for (std::size_t y = 0; y < 3; ++y) {
      for (std::size_t z = 0; z < 3; ++z)
        bits |= (word_at(first + y * layer_bytes_ + z * row_bytes_) >> shift & 7) << (9 * y + 3 * z);
    }
    return bits;
  }

  /// Calls `visit(first cell, the bits that are within part)` for rows of up to 32 cells, in the order of blocks.
  template <class Visit>
  void for_each_row(Box part, Visit visit) const {
    part = part.clipped(box_);
    if (part.empty()) return;
    for (int y = part.low.y; y <= part.high.y; ++y) {
      for (int z = part.low.z; z <= part.high.z; ++z) {
        for (int x = part.low.x; x <= part.high.x; x += chunk_edge)
          visit(CellPos{x, y, z}, bit_range(0, std::min(part.high.x - x, chunk_last)));
      }
    }
  }
  template <class Visit>
  void for_each(const Box& part, Visit visit) const {
    for_each_row(part, [&](CellPos first, std::uint32_t within) {
      for_each_bit(row(first) & within, [&](int x) { visit(first + CellPos{x, 0, 0}); });
    });
  }
  /// Those that have a face open.
  template <class Visit>
  void for_each_exposed(const Box& part, Visit visit) const {
    for_each_row(part, [&](CellPos first, std::uint32_t within) {
      const std::uint32_t own = row(first) & within;
      if (own == 0) return;
      std::uint32_t buried = own;
      for (const CellPos face : faces) buried &= row(first + face);
      for_each_bit(own & ~buried, [&](int x) { visit(first + CellPos{x, 0, 0}); });
    });
  }
  [[nodiscard]] bool any(const Box& part) const {
    std::uint32_t found = 0;
    for_each_row(part, [&](CellPos first, std::uint32_t within) { found |= row(first) & within; });
    return found != 0;
  }

 private:
  using Word = std::uint64_t;
  static_assert(std::endian::native == std::endian::little);
  static constexpr int rim = 2;

  [[nodiscard]] std::size_t offset_of(CellPos pos) const {
    pos = pos - box_.low + CellPos{rim, rim, rim};
    return pos.y * layer_bytes_ + pos.z * row_bytes_ + (pos.x >> 3);
  }
  [[nodiscard]] int shift_of(CellPos pos) const { return (pos.x - box_.low.x + rim) & 7; }
  [[nodiscard]] Word word_at(std::size_t offset) const {
    Word word = 0;
    std::memcpy(&word, &bytes_[offset], sizeof word);
    return word;
  }

  Box box_{{}, {-1, -1, -1}};
  std::size_t row_bytes_ = 0, layer_bytes_ = 0;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace cairn::sim::rigid
