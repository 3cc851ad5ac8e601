// Counting neighbours, a bit to each cell. A count is a footprint for each of its binary digits, and whole rows are
// added at once by the logic of an adder.
#if defined(CAIRN_COUNTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_COUNTS_INL
#undef CAIRN_COUNTS_INL
#else
#define CAIRN_COUNTS_INL
#endif

#include "sim/kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::sim::HWY_NAMESPACE {
namespace counting {

using RowTag = hn::CappedTag<std::uint32_t, 16>;
using RowBits = hn::Vec<RowTag>;
constexpr RowTag row_tag;
constexpr int row_lanes = hn::MaxLanes(row_tag);

/// From the lowest digit.
template <int digits>
struct Number {
  // NOLINTNEXTLINE(modernize-use-equals-default): GCC would build a default one without the target's instructions.
  HWY_INLINE Number() {}

  RowBits digit[digits];  // NOLINT(modernize-avoid-c-arrays): a vector loses its alignment as a template's argument.
};

/// Returns the carry.
HWY_INLINE RowBits add_bits(RowBits& sum, RowBits one, RowBits other) {
  const RowBits differ = hn::Xor(one, other);
  const RowBits carry = hn::Or(hn::And(one, other), hn::And(differ, sum));
  sum = hn::Xor(sum, differ);
  return carry;
}

template <int digits, int fewer>
HWY_INLINE void add(Number<digits>& sum, const Number<fewer>& more) {
  RowBits carry = hn::Zero(row_tag);
#pragma GCC unroll 8
  for (int i = 0; i < digits; ++i) carry = add_bits(sum.digit[i], i < fewer ? more.digit[i] : hn::Zero(row_tag), carry);
}

/// Of each cell and those up to `reach` east and west of it.
template <int reach>
HWY_INLINE Number<reach + 1> sum_along_row(const WideLayer& layer, int z) {
  const std::size_t at = z + WideLayer::margin;
  const RowBits own = hn::LoadU(row_tag, &layer.own[at]);
  Number<reach + 1> sum;
  sum.digit[0] = own;
  if constexpr (reach > 0) {
    const RowBits west = hn::LoadU(row_tag, &layer.west[at]), east = hn::LoadU(row_tag, &layer.east[at]);
    sum.digit[1] = add_bits(sum.digit[0], hn::Or(hn::ShiftLeft<1>(own), hn::ShiftRight<31>(west)),
                            hn::Or(hn::ShiftRight<1>(own), hn::ShiftLeft<31>(east)));
    if constexpr (reach > 1) {
      const RowBits twos = add_bits(sum.digit[0], hn::Or(hn::ShiftLeft<2>(own), hn::ShiftRight<30>(west)),
                                    hn::Or(hn::ShiftRight<2>(own), hn::ShiftLeft<30>(east)));
      sum.digit[2] = add_bits(sum.digit[1], twos, hn::Zero(row_tag));
    }
  }
  return sum;
}

template <int digits, int reach_x>
void count(const WideLayers& layers, const NeighbourCount& which, Counts& counts) {
  const CellPos reach = which.reach;
  const bool faces_only = which.faces_only;
  counts.used = digits;
  for (int z = 0; z < chunk_edge; z += row_lanes) {
    Number<digits> sum;
#pragma GCC unroll 8
    for (RowBits& digit : sum.digit) digit = hn::Zero(row_tag);
    for (int up = -reach.y; up <= reach.y; ++up) {
      const WideLayer& layer = *layers[WideLayer::margin + up];
      for (int south = -reach.z; south <= reach.z; ++south) {
        const bool has_sides = !faces_only || (up == 0 && south == 0);
        if (has_sides) add(sum, sum_along_row<reach_x>(layer, z + south));
        if (!has_sides && (up == 0 || south == 0)) add(sum, sum_along_row<0>(layer, z + south));
      }
    }
#pragma GCC unroll 8
    for (int i = 0; i < digits; ++i) hn::StoreU(sum.digit[i], row_tag, &counts.digits[i].rows[z]);
  }
}

/// Sets the bits of whole pairs of rows, from `to` on.
HWY_INLINE void find_rows(const std::uint8_t* cells, int rows, std::span<const MaterialId> ids, std::uint32_t* to) {
  const WideBytes first = splat_wide(ids.front());
#pragma GCC unroll 4
  for (int z = 0; z < rows; z += 2) {
    std::uint64_t bits = 0;
    for (int at = 0; at < Rows::pair_cells; at += wide_lanes) {
      const WideBytes here = load_wide(cells + z * chunk_edge + at);
      WideMask found = hn::Eq(here, first);
      for (const MaterialId id : ids.subspan(1)) found = hn::Or(found, hn::Eq(here, splat_wide(id)));
      std::uint64_t own = 0;
      hn::StoreMaskBits(wide, found, reinterpret_cast<std::uint8_t*>(&own));
      bits |= own << at;
    }
    std::memcpy(to + z, &bits, sizeof bits);
  }
}

}  // namespace counting

inline void find_around(const LayersAround& layers, std::span<const MaterialId> materials, WideLayer& found) {
  constexpr int margin = WideLayer::margin;
  const auto find = [&](std::span<const MaterialId> ids) HWY_ATTR {
    for (std::size_t x = 0; WideLayer::Strip * strip : {&found.west, &found.own, &found.east}) {
      counting::find_rows(layers[x][0] + layer_cells - margin * chunk_edge, margin, ids, strip->data());
      counting::find_rows(layers[x][1], chunk_edge, ids, strip->data() + margin);
      counting::find_rows(layers[x++][2], margin, ids, strip->data() + margin + chunk_edge);
    }
  };
  if (materials.empty()) {
    found = {};
  } else if (materials.size() == 1) {
    find(materials.first<1>());  // The usual case, with no loop over them.
  } else {
    find(materials);
  }
}

inline void count_neighbours(const WideLayers& layers, const NeighbourCount& which, Counts& counts) {
  constexpr int most = Counts::most_digits;
  const auto [x, y, z] = which.reach;
  if (x == 1 && (which.faces_only || y == 0 || z == 0)) return counting::count<4, 1>(layers, which, counts);
  if (x == 1) return counting::count<5, 1>(layers, which, counts);
  x == 0 ? counting::count<5, 0>(layers, which, counts) : counting::count<most, 2>(layers, which, counts);
}

inline void keep_counts(const Counts& counts, std::span<const int> bounds, Footprint& cells) {
  using namespace counting;
  for (int z = 0; z < chunk_edge; z += row_lanes) {
    RowBits kept = hn::Zero(row_tag);
    for (const int bound : bounds) {
      RowBits is_at_least = hn::Set(row_tag, UINT32_MAX);
      for (int i = 0; i < counts.used; ++i) {
        const RowBits digit = hn::LoadU(row_tag, &counts.digits[i].rows[z]);
        is_at_least = (bound >> i & 1) != 0 ? hn::And(digit, is_at_least) : hn::Or(digit, is_at_least);
      }
      if (bound >> counts.used == 0) kept = hn::Xor(kept, is_at_least);
    }
    hn::StoreU(hn::And(kept, hn::LoadU(row_tag, &cells.rows[z])), row_tag, &cells.rows[z]);
  }
}

inline void paint(std::uint8_t* layer, const Footprint& cells, std::uint8_t value) {
  for (int pair = 0; pair < layer_cells; pair += Rows::pair_cells) {
    std::uint64_t both = 0;
    std::memcpy(&both, &cells.rows[chunk_index(pair)], sizeof both);
    for (int at = 0; at < Rows::pair_cells; at += wide_lanes) {
      const std::uint64_t bits = both >> at & ~std::uint64_t{0} >> (Rows::pair_cells - wide_lanes);
      const WideMask chosen = hn::LoadMaskBits(wide, reinterpret_cast<const std::uint8_t*>(&bits));
      hn::StoreU(hn::IfThenElse(chosen, splat_wide(value), load_wide(layer + pair + at)), wide, layer + pair + at);
    }
  }
}

}  // namespace cairn::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
