#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "core/assert.hpp"
#include "core/coordinates.hpp"

namespace cairn::sim {

/// A bit for each horizontal layer of a chunk, from the bottom.
using LayerMask = std::uint32_t;
inline constexpr LayerMask all_layers = ~LayerMask{0};

struct ChunkLayers {
  ChunkPos chunk;
  LayerMask layers = 0;
};

/// A bit for each z within a chunk.
struct RowMask {
  std::uint32_t bits = 0;

  bool operator==(const RowMask&) const = default;
  static constexpr RowMask all() { return {~std::uint32_t{0}}; }
  constexpr RowMask& operator|=(RowMask other) {
    bits |= other.bits;
    return *this;
  }
};

constexpr std::uint32_t bit(int index) { return std::uint32_t{1} << index; }

/// `bit`, for loops that are vectorised: the baseline instruction set cannot shift each lane by its own count.
inline constexpr auto single_bits = [] {
  std::array<std::uint32_t, chunk_edge> bits{};
  for (int index = 0; index < chunk_edge; ++index) bits[index] = bit(index);
  return bits;
}();

/// Bits `first` to `last`, both included.
constexpr std::uint32_t bit_range(int first, int last) {
  return (~std::uint32_t{0} << first) & (~std::uint32_t{0} >> (chunk_last - last));
}

template <class Visit>
void for_each_bit(std::uint32_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// A bit for each cell of a layer: one word for each z, one bit for each x.
struct Footprint {
  std::array<std::uint32_t, chunk_edge> rows{};

  bool operator==(const Footprint&) const = default;

  static constexpr Footprint whole() {
    Footprint all;
    all.rows.fill(~std::uint32_t{0});
    return all;
  }
  static Footprint of(const Box& within_one_chunk) {
    const auto& [low, high] = within_one_chunk;
    Footprint result;
    for (int z = low.z; z <= high.z; ++z) {
      result.rows[within_chunk(z)] = bit_range(within_chunk(low.x), within_chunk(high.x));
    }
    return result;
  }

  /// The cells for which `holds(spot)`. A plain test of arrays is vectorised.
  template <class Holds>
  static Footprint of_all(Holds holds) {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t gathering = 0x0102040810204080U;
    std::array<std::uint8_t, layer_cells> flags;
    for (int spot = 0; spot < layer_cells; ++spot) flags[spot] = holds(spot) ? 1 : 0;
    Footprint result;
    for (int z = 0; z < chunk_edge; ++z) {
      std::array<std::uint64_t, chunk_edge / 8> words{};
      std::memcpy(words.data(), &flags[z * chunk_edge], chunk_edge);
      const auto bits_of = [&](int word) { return static_cast<std::uint32_t>(words[word] * gathering >> 56); };
      result.rows[z] = bits_of(0) | bits_of(1) << 8 | bits_of(2) << 16 | bits_of(3) << 24;
    }
    return result;
  }

  void add(int spot) { rows[chunk_index(spot)] |= bit(within_chunk(spot)); }
  void add_if(int spot, bool holds) {
    rows[chunk_index(spot)] |= static_cast<std::uint32_t>(holds) << within_chunk(spot);
  }
  void remove(int spot) { rows[chunk_index(spot)] &= ~bit(within_chunk(spot)); }
  [[nodiscard]] bool has(int spot) const { return (rows[chunk_index(spot)] & bit(within_chunk(spot))) != 0; }
  /// A bit for each x at which some row has one.
  [[nodiscard]] std::uint32_t any_row() const {
    std::uint32_t bits = 0;
    for (const std::uint32_t row : rows) bits |= row;
    return bits;
  }
  [[nodiscard]] RowMask used_rows() const {
    RowMask used;
    for (int z = 0; z < chunk_edge; ++z) used.bits |= -static_cast<std::uint32_t>(rows[z] != 0) & single_bits[z];
    return used;
  }
  [[nodiscard]] bool any() const { return any_row() != 0; }

  [[nodiscard]] int first() const {
    const auto row = std::ranges::find_if(rows, [](std::uint32_t bits) { return bits != 0; });
    CAIRN_ASSERT(row != rows.end(), "only a footprint that has a cell has a first one");
    return static_cast<int>(row - rows.begin()) * chunk_edge + std::countr_zero(*row);
  }

  [[nodiscard]] int count() const {
    // The baseline instruction set has no popcount, and this is vectorised where a call for each row is not.
    std::uint32_t sums = 0;
    for (std::uint32_t row : rows) {
      row -= row >> 1 & 0x55555555U;
      row = (row & 0x33333333U) + (row >> 2 & 0x33333333U);
      row = (row + (row >> 4)) & 0x0f0f0f0fU;
      sums += (row + (row >> 8)) & 0x00ff00ffU;
    }
    return static_cast<int>((sums & 0xffff) + (sums >> 16));
  }

  /// With the cells beside these.
  [[nodiscard]] Footprint grown() const {
    Footprint result;
    for (int z = 0; z < chunk_edge; ++z) {
      result.rows[z] =
          rows[z] | rows[z] << 1 | rows[z] >> 1 | rows[std::max(z - 1, 0)] | rows[std::min(z + 1, chunk_last)];
    }
    return result;
  }

  Footprint& operator|=(const Footprint& other) {
    for (int z = 0; z < chunk_edge; ++z) rows[z] |= other.rows[z];
    return *this;
  }
  Footprint& operator&=(const Footprint& other) {
    for (int z = 0; z < chunk_edge; ++z) rows[z] &= other.rows[z];
    return *this;
  }

  Footprint& operator-=(const Footprint& other) {
    for (int z = 0; z < chunk_edge; ++z) rows[z] &= ~other.rows[z];
    return *this;
  }

  /// Those for which `holds(spot)`. It does not branch on the answer, so one that cannot be predicted costs no more.
  template <class Holds>
  [[nodiscard]] Footprint where(Holds holds) const {
    Footprint result;
    for (int z = 0; z < chunk_edge; z += 2) {
      std::uint64_t kept = 0;
      for (std::uint64_t bits = two_rows(z); bits != 0; bits &= bits - 1) {
        const std::uint64_t all_or_none = -static_cast<std::uint64_t>(holds(z * chunk_edge + std::countr_zero(bits)));
        kept |= bits & -bits & all_or_none;
      }
      result.rows[z] = static_cast<std::uint32_t>(kept);
      result.rows[z + 1] = static_cast<std::uint32_t>(kept >> chunk_edge);
    }
    return result;
  }

  template <class Visit>
  void for_each_spot(Visit visit) const {
    for (int z = 0; z < chunk_edge; z += 2) {
      for (std::uint64_t bits = two_rows(z); bits != 0; bits &= bits - 1)
        visit(z * chunk_edge + std::countr_zero(bits));
    }
  }

 private:
  /// The end of a word's bits is mispredicted, so loops take long words.
  [[nodiscard]] std::uint64_t two_rows(int z) const { return rows[z] | std::uint64_t{rows[z + 1]} << chunk_edge; }
};

}  // namespace cairn::sim
