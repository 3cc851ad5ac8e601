// Vectors of cells. Highway compiles this once for each instruction set, hence the guard that toggles.
#if defined(CAIRN_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_LANES_INL
#undef CAIRN_LANES_INL
#else
#define CAIRN_LANES_INL
#endif

#include <hwy/highway.h>

#include <cstring>

#include "sim/kernels/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::sim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// No wider than a row, so that a vector never holds both cells of a pair along z.
using Tag = hn::CappedTag<std::uint8_t, chunk_edge>;
using Bytes = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
constexpr Tag tag;
constexpr int lanes = hn::MaxLanes(tag);

HWY_INLINE Bytes splat(int value) { return hn::Set(tag, static_cast<std::uint8_t>(value)); }
HWY_INLINE Bytes load(const std::uint8_t* from) { return hn::LoadU(tag, from); }
HWY_INLINE void store(Bytes bytes, std::uint8_t* to) { hn::StoreU(bytes, tag, to); }
HWY_INLINE Mask is_zero(Bytes bytes) { return hn::Eq(bytes, hn::Zero(tag)); }
HWY_INLINE Mask not_zero(Bytes bytes) { return hn::Not(is_zero(bytes)); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(tag, mask); }
HWY_INLINE Mask no_lanes() { return hn::MaskFromVec(hn::Zero(tag)); }

/// Whether `least <= bytes < beyond`.
HWY_INLINE Mask in_range(Bytes bytes, int least, int beyond) {
  return hn::Lt(hn::Sub(bytes, splat(least)), splat(beyond - least));
}

HWY_INLINE std::array<std::uint8_t, lanes> by_lane(Bytes bytes) {
  std::array<std::uint8_t, lanes> values{};
  store(bytes, values.data());
  return values;
}

HWY_INLINE std::uint32_t bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(tag, mask, bytes.data());
  std::uint32_t bits = 0;
  std::memcpy(&bits, bytes.data(), (lanes + 7) / 8);
  return bits;
}

HWY_INLINE void mark(Footprint& footprint, int at, Mask mask) {
  footprint.rows[chunk_index(at)] |= bits_of(mask) << (lanes == chunk_edge ? 0 : within_chunk(at));
}

/// For work in which no cell needs another, a vector may hold two rows.
using WideTag = hn::CappedTag<std::uint8_t, 2 * chunk_edge>;
using WideBytes = hn::Vec<WideTag>;
using WideMask = hn::Mask<WideTag>;
constexpr WideTag wide;
constexpr int wide_lanes = hn::MaxLanes(wide);

HWY_INLINE WideBytes splat_wide(int value) { return hn::Set(wide, static_cast<std::uint8_t>(value)); }
HWY_INLINE WideBytes load_wide(const std::uint8_t* from) { return hn::LoadU(wide, from); }

/// Calls `holds(first spot)` for each vector in whole pairs of rows, and returns the cells of the masks that it gives.
template <class Holds>
HWY_INLINE Footprint footprint_of(Rows rows, Holds holds) {
  Footprint found;
  for (int pair = rows.first; pair < rows.beyond; pair += Rows::pair_cells) {
    std::uint64_t bits = 0;
    for (int at = 0; at < Rows::pair_cells; at += wide_lanes) {
      std::uint64_t own = 0;
      hn::StoreMaskBits(wide, holds(pair + at), reinterpret_cast<std::uint8_t*>(&own));
      bits |= own << at;
    }
    std::memcpy(&found.rows[chunk_index(pair)], &bits, sizeof bits);
  }
  return found;
}

/// Only in so many pages of 16 entries, from the entry `from` on. It may give 0 for any other id.
template <class Vector>
HWY_INLINE Vector look_up(const FlowTables::Table& table, [[maybe_unused]] int pages, Vector ids,
                          [[maybe_unused]] int from = 0) {
  const hn::DFromV<Vector> of;
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(of, table[hn::GetLane(ids)]);
#else
  Vector found = hn::Zero(of);
  for (int first = from; first < from + 16 * pages; first += 16) {
    const Vector index = hn::Sub(ids, hn::Set(of, static_cast<std::uint8_t>(first)));
    const Vector index_or_none = hn::Or(index, hn::VecFromMask(of, hn::Gt(index, hn::Set(of, 15))));
    found = hn::Or(found, hn::TableLookupBytesOr0(hn::LoadDup128(of, &table[first]), index_or_none));
  }
  return found;
#endif
}

/// Pairs of neighbours along an axis: each even cell with the odd one after it.
enum class Axis : std::uint8_t { x, z };
constexpr int layer_pairs = layer_cells / 2;

constexpr int even_row_offset(int pair) { return 2 * pair - within_chunk(pair); }

template <Axis axis>
HWY_INLINE void load_pairs(const std::uint8_t* plane, int pair, Bytes& even, Bytes& odd) {
  if constexpr (axis == Axis::x) {
    hn::LoadInterleaved2(tag, plane + pair + pair, even, odd);
  } else {
    even = load(plane + even_row_offset(pair));
    odd = load(plane + even_row_offset(pair) + chunk_edge);
  }
}

template <Axis axis>
HWY_INLINE void store_pairs(Bytes even, Bytes odd, std::uint8_t* plane, int pair) {
  if constexpr (axis == Axis::x) {
    hn::StoreInterleaved2(even, odd, tag, plane + pair + pair);
  } else {
    store(even, plane + even_row_offset(pair));
    store(odd, plane + even_row_offset(pair) + chunk_edge);
  }
}

HWY_INLINE void swap_where(Mask mask, Bytes& a, Bytes& b) {
  const Bytes old_a = a;
  a = hn::IfThenElse(mask, b, a);
  b = hn::IfThenElse(mask, old_a, b);
}

}  // namespace cairn::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
