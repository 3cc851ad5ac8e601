// Eight cells of a plane in one word, for where a vector kernel is out of reach or not worth its call. Each test gives
// a bit for each cell, with the first lowest.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace cairn::sim {

using CellWord = std::uint64_t;
inline constexpr int word_cells = sizeof(CellWord);
inline constexpr CellWord each_cell = 0x0101010101010101U;

inline CellWord word_at(const std::uint8_t* cells) {
  static_assert(std::endian::native == std::endian::little);
  CellWord word = 0;
  std::memcpy(&word, cells, sizeof word);
  return word;
}

/// `least` must be from 1 to 128.
constexpr std::uint32_t cells_at_least(CellWord word, int least) {
  constexpr CellWord low_bits = 0x7f * each_cell, gathering_top_bits = 0x0002040810204081U;
  return ((((word & low_bits) + (0x80 - least) * each_cell) | word) & ~low_bits) * gathering_top_bits >> 56;
}
constexpr std::uint32_t cells_not_zero(CellWord word) { return cells_at_least(word, 1); }
constexpr std::uint32_t cells_equal(CellWord word, std::uint8_t value) {
  return cells_not_zero(word ^ value * each_cell) ^ 0xff;
}

}  // namespace cairn::sim
