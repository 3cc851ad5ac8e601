// Writes the surfaces of a tile's top runs to its cells, a layer at a time.
#if defined(CAIRN_SURFACES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_SURFACES_INL
#undef CAIRN_SURFACES_INL
#else
#define CAIRN_SURFACES_INL
#endif

#include "sim/kernels/shallow-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::sim::HWY_NAMESPACE::shallow {

constexpr hn::Rebind<std::int32_t, Reals> wholes;
constexpr hn::Rebind<std::uint8_t, Reals> small_wholes;
constexpr float no_height = 1 << 14;

/// The height of the cell that a level is in, or at the floor of.
HWY_INLINE Real cell_of(Real level) { return rounded((level - all(half_full)) * all(1.F / full_level)); }
HWY_INLINE int least_of(Real values) { return static_cast<int>(hn::GetLane(hn::MinOfLanes(reals, values))); }
HWY_INLINE int most_of(Real values) { return static_cast<int>(hn::GetLane(hn::MaxOfLanes(reals, values))); }
HWY_INLINE void put_bytes(Real values, std::uint8_t* to) {
  hn::StoreU(hn::DemoteTo(small_wholes, hn::ConvertTo(wholes, values)), small_wholes, to);
}

inline std::array<int, 2> bound_surfaces(const RunArrays& runs, Lanes stretch) {
  Real lowest = all(no_height * full_level), highest = all(-1);
  for (int at = stretch.first; at < stretch.beyond; at += width) {
    const Real gain = get(runs[Node::gain] + at), before = level_of(runs, at);
    lowest = hn::IfThenElse(gain == zero(), lowest, hn::Min(lowest, hn::Min(before, before + gain)));
    highest = hn::IfThenElse(gain == zero(), highest, hn::Max(highest, hn::Max(before, before + gain)));
  }
  return {least_of(cell_of(lowest)), most_of(cell_of(highest - all(1)))};
}

inline void plan_surfaces(const RunArrays& runs, const float* gains, Lanes stretch, int first_height,
                          SurfaceMoves& moves) {
  const Real base = all(static_cast<float>(first_height));
  Real lowest_filled = all(no_height), highest_filled = all(-1), cells = zero();
  moves.filled = {};
  // Rows are written in pairs.
  for (const int row : {stretch.first - chunk_edge, stretch.beyond}) {
    if (row < 0 || row >= layer_cells) continue;
    std::fill_n(&moves.first[row], chunk_edge, SurfaceMoves::most_layers);
    std::fill_n(&moves.last[row], chunk_edge, 0);
  }
  for (int row = stretch.first; row < stretch.beyond; row += chunk_edge) {
    Real row_first = all(SurfaceMoves::most_layers), row_last = zero();
    for (int at = row; at < row + chunk_edge; at += width) {
      const Real gain = get(gains + at), before = level_of(runs, at), after = before + gain;
      const Holds stays = gain == zero();
      const Real low = cell_of(hn::Min(before, after)), high = hn::Max(before, after), top = cell_of(after);
      const Real first = hn::IfThenElse(stays, all(SurfaceMoves::most_layers), low - base);
      const Real last = hn::IfThenZeroElse(stays, cell_of(high - all(1)) - base);
      put(get(runs[Node::held] + at) + gain, runs[Node::held] + at);
      put_bytes(first, &moves.first[at]);
      put_bytes(last, &moves.last[at]);
      put_bytes(within(top - base, zero(), all(SurfaceMoves::most_layers)), &moves.top[at]);
      put_bytes(after - top * all(full_level), &moves.units[at]);
      row_first = hn::Min(row_first, first);
      row_last = hn::Max(row_last, last);
      cells = cells + positive(last - first + all(1));

      const Real last_full = cell_of(high) - all(1);
      const Holds fills = last_full >= low;
      note(fills, at, moves.filled.rows.data());
      lowest_filled = hn::IfThenElse(fills, hn::Min(lowest_filled, low), lowest_filled);
      highest_filled = hn::IfThenElse(fills, hn::Max(highest_filled, last_full), highest_filled);
    }
    moves.first_in_row[chunk_index(row)] = least_of(row_first);
    moves.last_in_row[chunk_index(row)] = most_of(row_last);
  }
  moves.lowest_filled = least_of(lowest_filled);
  moves.highest_filled = most_of(highest_filled);
  moves.cells = static_cast<int>(hn::GetLane(hn::SumOfLanes(reals, cells)));
}

HWY_INLINE void store_unless(WideMask stays, WideBytes bytes, std::uint8_t* to) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  hn::BlendedStore(bytes, hn::Not(stays), wide, to);
#else
  hn::StoreU(hn::IfThenElse(stays, load_wide(to), bytes), wide, to);
#endif
}

inline void write_surfaces(const SurfaceMoves& moves, int layer, RowMask rows, MaterialId liquid,
                           std::uint8_t* materials, std::uint8_t* levels) {
  const WideBytes here = splat_wide(layer), full = splat_wide(full_level), id = splat_wide(liquid);
  // The other row of a pair has no move in this layer.
  const std::uint32_t starts = wide_lanes > chunk_edge ? (rows.bits | rows.bits >> 1) & 0x55555555U : rows.bits;
  for (std::uint32_t left = starts; left != 0; left &= left - 1) {
    const int row = std::countr_zero(left) * chunk_edge;
    for (int at = row; at < row + chunk_edge; at += wide_lanes) {
      const WideMask stays =
          hn::Or(hn::Lt(here, load_wide(&moves.first[at])), hn::Gt(here, load_wide(&moves.last[at])));
      const WideBytes top = load_wide(&moves.top[at]);
      const WideBytes level =
          hn::IfThenElse(hn::Lt(here, top), full, hn::IfThenElseZero(hn::Eq(here, top), load_wide(&moves.units[at])));
      const WideBytes material = hn::IfThenZeroElse(hn::Eq(level, hn::Zero(wide)), id);
      store_unless(stays, level, levels + at);
      store_unless(stays, material, materials + at);
    }
  }
}

inline ShallowKernels kernels() {
  return {find_steps,      find_full,  sum_sides,      find_heads,    accelerate,     plan,   find_overdrawn,
          find_overfilled, find_drops, bound_surfaces, plan_surfaces, write_surfaces, settle, doze};
}

}  // namespace cairn::sim::HWY_NAMESPACE::shallow
HWY_AFTER_NAMESPACE();

#endif
