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

/// Only in so many pages of 16 entries, from the entry `from` on. It may give 0 for any other id.
HWY_INLINE Bytes look_up(const FlowTables::Table& table, [[maybe_unused]] int pages, Bytes ids,
                         [[maybe_unused]] int from = 0) {
#if HWY_TARGET == HWY_SCALAR
  return splat(table[hn::GetLane(ids)]);
#else
  Bytes found = hn::Zero(tag);
  for (int first = from; first < from + 16 * pages; first += 16) {
    const Bytes index = hn::Sub(ids, splat(first));
    const Bytes index_or_none = hn::Or(index, hn::VecFromMask(tag, hn::Gt(index, splat(15))));
    found = hn::Or(found, hn::TableLookupBytesOr0(hn::LoadDup128(tag, &table[first]), index_or_none));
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
