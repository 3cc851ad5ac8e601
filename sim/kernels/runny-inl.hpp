// A step of flow for the commonest case: nothing loose but one runny liquid, which carries no colour, fire or heat.
// Levels then say all, so two rows fall and spread in registers. The scalar build takes the general path instead, and
// the tests hold the two equal.
#if defined(CAIRN_RUNNY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RUNNY_INL
#undef CAIRN_RUNNY_INL
#else
#define CAIRN_RUNNY_INL
#endif

#include "sim/kernels/lanes-inl.hpp"

#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
HWY_BEFORE_NAMESPACE();
namespace cairn::sim::HWY_NAMESPACE {

/// A stretch of a row of the lower layer. The last two are all ones where they hold.
struct RunnyRow {
  Bytes level, solid, stuck;  ///< Stuck: solid, or just fallen, so it gives nothing sideways.

  /// Half of its lead over the other cell of each pair.
  [[nodiscard]] HWY_INLINE Bytes given_to(Bytes other) const {
    return hn::ShiftRight<1>(hn::SaturatedSub(hn::AndNot(stuck, level), other));
  }
  /// As a neighbour sees it: a solid has no room.
  [[nodiscard]] HWY_INLINE Bytes seen() const { return hn::Or(level, solid); }
};

HWY_INLINE Bytes solid_lanes(Bytes materials) {
  const hn::RebindToSigned<Tag> signed_tag;
  return hn::BitCast(tag,
                     hn::VecFromMask(signed_tag, hn::Lt(hn::BitCast(signed_tag, materials), hn::Zero(signed_tag))));
}

HWY_INLINE Bytes partners_along_x(Bytes bytes) {
  alignas(16) static constexpr std::array<std::uint8_t, 16> swaps{1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14};
  return hn::TableLookupBytes(bytes, hn::LoadDup128(tag, swaps.data()));
}

HWY_INLINE void store_runny(FlowLayer& layer, int at, Bytes level, Bytes solid, Bytes liquid) {
  std::uint8_t* materials = &layer.planes[material_plane][at];
  store(level, &layer.planes[level_plane][at]);
  const Bytes fluid = hn::AndNot(solid, hn::IfThenZeroElse(is_zero(level), liquid));
  store(hn::Or(hn::And(solid, load(materials)), fluid), materials);
}

HWY_INLINE RunnyRow fall_runny(const FlowLayer& lower, FlowLayer& upper, int at, Bytes liquid, Bytes& fell) {
  const Bytes solid = solid_lanes(load(&lower.planes[material_plane][at]));
  const Bytes solid_above = solid_lanes(load(&upper.planes[material_plane][at]));
  const Bytes level = load(&lower.planes[level_plane][at]);
  const Bytes above = load(&upper.planes[level_plane][at]);
  const Bytes down = hn::AndNot(hn::Or(solid, solid_above), hn::Min(above, hn::Not(level)));
  fell = hn::Or(fell, down);
  store_runny(upper, at, hn::Sub(above, down), solid_above, liquid);
  const Bytes has_fallen = hn::VecFromMask(tag, hn::AndNot(is_zero(down), is_zero(level)));
  return {hn::Add(level, down), solid, hn::Or(solid, has_fallen)};
}

HWY_INLINE void spread_along_x(RunnyRow& row, Bytes& spread) {
  const Bytes given = row.given_to(partners_along_x(row.seen()));
  row.level = hn::Add(hn::Sub(row.level, given), partners_along_x(given));
  spread = hn::Or(spread, given);
}

HWY_INLINE void spread_along_z(RunnyRow& even, RunnyRow& odd, Bytes& spread) {
  const Bytes gain = hn::Sub(odd.given_to(even.seen()), even.given_to(odd.seen()));
  even.level = hn::Add(even.level, gain);
  odd.level = hn::Sub(odd.level, gain);
  spread = hn::Or(spread, gain);
}

template <bool x_first>
StepResult step_runny(FlowLayer& lower, FlowLayer& upper, MaterialId id) {
  const Bytes liquid = splat(id);
  Bytes fell = hn::Zero(tag), spread = hn::Zero(tag);
  for (auto [pair, beyond] = lower.rows.joined(upper.rows); pair < beyond; pair += Rows::pair_cells) {
    for (int at = pair; at < pair + chunk_edge; at += lanes) {
      RunnyRow even = fall_runny(lower, upper, at, liquid, fell);
      RunnyRow odd = fall_runny(lower, upper, at + chunk_edge, liquid, fell);
      if constexpr (!x_first) spread_along_z(even, odd, spread);
      spread_along_x(even, spread);
      spread_along_x(odd, spread);
      if constexpr (x_first) spread_along_z(even, odd, spread);
      store_runny(lower, at, even.level, even.solid, liquid);
      store_runny(lower, at + chunk_edge, odd.level, odd.solid, liquid);
    }
  }
  const bool moved = any(not_zero(hn::Or(fell, spread)));
  return {.busy = moved, .moved_lower = moved, .moved_upper = any(not_zero(fell))};
}

}  // namespace cairn::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
