#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "sim/world/coordinates.hpp"

namespace cairn::sim {

/// A bit for each horizontal layer of a chunk, from the bottom.
using LayerMask = std::uint32_t;
inline constexpr LayerMask all_layers = ~LayerMask{0};

constexpr std::uint32_t bit(int index) { return std::uint32_t{1} << index; }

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

  static Footprint of(const Box& within_one_chunk) {
    const auto& [low, high] = within_one_chunk;
    Footprint result;
    for (int z = low.z; z <= high.z; ++z) {
      result.rows[within_chunk(z)] = bit_range(within_chunk(low.x), within_chunk(high.x));
    }
    return result;
  }

  void add(int spot) { rows[chunk_index(spot)] |= bit(within_chunk(spot)); }
  void remove(int spot) { rows[chunk_index(spot)] &= ~bit(within_chunk(spot)); }
  [[nodiscard]] bool has(int spot) const { return (rows[chunk_index(spot)] & bit(within_chunk(spot))) != 0; }
  [[nodiscard]] bool any() const { return *this != Footprint{}; }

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

  template <class Visit>
  void for_each_spot(Visit visit) const {
    for (int z = 0; z < chunk_edge; ++z) for_each_bit(rows[z], [&](int x) { visit(z * chunk_edge + x); });
  }
};

struct ChunkLayers {
  ChunkPos chunk;
  LayerMask layers = 0;
};

/// The layers in which a rule has work. Whatever is not in it sleeps.
class WakeList {
 public:
  void add(ChunkPos chunk, LayerMask layers) {
    if (layers != 0) entries_.push_back({chunk, layers});
  }
  /// Also wakes the layer under each one.
  void add_with_below(ChunkPos chunk, LayerMask layers) {
    add(chunk, layers | layers >> 1);
    add({chunk.x, chunk.y - 1, chunk.z}, layers << chunk_last);
  }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] const std::vector<ChunkLayers>& entries() const { return entries_; }
  void list_chunks(std::vector<ChunkPos>& chunks) const {
    for (const ChunkLayers& entry : entries_) chunks.push_back(entry.chunk);
  }

  /// Empties the list. Each chunk comes once, in order.
  std::vector<ChunkLayers> take() {
    if (!std::ranges::is_sorted(entries_, {}, &ChunkLayers::chunk))
      std::ranges::sort(entries_, {}, &ChunkLayers::chunk);
    std::vector<ChunkLayers> merged;
    merged.reserve(entries_.size());
    for (const ChunkLayers& entry : entries_) {
      if (merged.empty() || merged.back().chunk != entry.chunk) merged.push_back({entry.chunk, 0});
      merged.back().layers |= entry.layers;
    }
    entries_.clear();
    return merged;
  }

 private:
  std::vector<ChunkLayers> entries_;
};

}  // namespace cairn::sim
