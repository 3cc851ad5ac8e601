// How gases and powders move between two layers, and liquids sink through one another. Every move is within a pair of
// cells, and the pairs of a pass are disjoint, so volume is conserved by construction.
//
// `carry` is false when no cell has a variant, burns or is warm. It only leaves out work that would change nothing.
#if defined(CAIRN_FLOW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_FLOW_INL
#undef CAIRN_FLOW_INL
#else
#define CAIRN_FLOW_INL
#endif

#include "sim/kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::sim::HWY_NAMESPACE {

/// Where the ids of each kind begin. A store of bytes might change any table, so loops read a copy of their own.
struct Kinds {
  explicit Kinds(const FlowTables& tables) : first_liquid(tables.first_liquid), first_powder(tables.first_powder) {}

  MaterialId first_liquid, first_powder;
};

struct Step {
  Step(FlowLayer& below, FlowLayer& above, const FlowTables& of_materials)
      : lower(below), upper(above), tables(of_materials), rows(below.rows.joined(above.rows)) {}

  FlowLayer& lower;
  FlowLayer& upper;
  const FlowTables& tables;
  Rows rows;
  StepResult result;
  /// Set where the two layers are, or have just been, the wrong way up. What falls or rises does not go sideways.
  alignas(64) std::array<std::uint8_t, layer_cells> in_flight;
};

HWY_INLINE Bytes rank_of(const FlowTables& tables, Bytes ids) { return look_up(tables.rank, tables.pages, ids); }
HWY_INLINE Mask is_powder(Kinds kinds, Bytes ids) { return in_range(ids, kinds.first_powder, first_solid); }
HWY_INLINE Mask is_liquid(Kinds kinds, Bytes ids) { return in_range(ids, kinds.first_liquid, kinds.first_powder); }
/// Air is left out: it has no units.
HWY_INLINE Mask is_gas(Kinds kinds, Bytes ids) { return in_range(ids, air + 1, kinds.first_liquid); }

/// Whether the upper of two cells is the denser, and the lower would give way to it.
HWY_INLINE Mask is_inverted(Kinds kinds, Bytes lower, Bytes lower_rank, Bytes upper, Bytes upper_rank) {
  const Mask both_powder = hn::And(is_powder(kinds, lower), is_powder(kinds, upper));
  return hn::AndNot(hn::Or(both_powder, is_zero(lower_rank)), hn::Gt(upper_rank, lower_rank));
}

HWY_INLINE void swap_and_clear(Step& step, Plane plane, int at, Mask swap, Mask lower_empty, Mask upper_empty) {
  Bytes lower = load(&step.lower.planes[plane][at]);
  Bytes upper = load(&step.upper.planes[plane][at]);
  swap_where(swap, lower, upper);
  store(hn::IfThenZeroElse(lower_empty, lower), &step.lower.planes[plane][at]);
  store(hn::IfThenZeroElse(upper_empty, upper), &step.upper.planes[plane][at]);
}

/// Gives the cell that gained `units` of a fluid, and now holds `level`, its share of the giver's heat.
inline void blend_heat(FlowLayer& taker, int spot, const FlowLayer& giver, int giver_spot, int units, int level) {
  const auto heat_at = [](const FlowLayer& layer, int at) {
    return heat_from(layer.planes[low_heat_plane][at], layer.planes[high_heat_plane][at]);
  };
  const Cell after{.heat = blended(heat_at(taker, spot), heat_at(giver, giver_spot), units, level)};
  for (const Plane plane : heat_planes) taker.planes[plane][spot] = after.field(plane);
}

HWY_INLINE void blend_falling(Step& step, int at, Bytes down, Bytes level) {
  Bytes differs = hn::Zero(tag);
  for (const Plane plane : heat_planes) {
    differs = hn::Or(differs, hn::Xor(load(&step.lower.planes[plane][at]), load(&step.upper.planes[plane][at])));
  }
  const Mask blends = hn::And(not_zero(down), not_zero(differs));
  if (!any(blends)) return;
  for_each_bit(bits_of(blends), [&, units = by_lane(down), levels = by_lane(level)](int lane) {
    blend_heat(step.lower, at + lane, step.upper, at + lane, units[lane], levels[lane]);
  });
}

/// The denser of two cells swaps downward. Two cells of one gas fill the lower, or if it is light the upper. A liquid
/// over a gas is left to sim/liquids, which knows whether it is thrown, or held up in a shaft.
template <bool carry>
void fall(Step& step, bool may_rise) {
  const FlowTables& tables = step.tables;
  const Kinds kinds(tables);
  const Mask rising_allowed = not_zero(splat(may_rise ? 1 : 0));
  auto& below = step.lower.planes;
  auto& above = step.upper.planes;
  Mask moved = no_lanes();
  Mask waiting = no_lanes();
  for (auto [at, beyond] = step.rows; at < beyond; at += lanes) {
    const Bytes lower = load(&below[material_plane][at]);
    const Bytes upper = load(&above[material_plane][at]);
    Bytes lower_level = load(&below[level_plane][at]);
    Bytes upper_level = load(&above[level_plane][at]);

    const Mask same = hn::And(is_gas(kinds, upper), hn::Eq(lower, upper));
    Bytes down = hn::IfThenElseZero(same, hn::Min(upper_level, hn::Not(lower_level)));
    const Bytes lower_rank = rank_of(tables, lower);
    const Bytes upper_rank = rank_of(tables, upper);
    const Mask inverted = is_inverted(kinds, lower, lower_rank, upper, upper_rank);
    const Mask sinks = hn::AndNot(hn::And(is_liquid(kinds, upper), hn::Lt(lower, splat(kinds.first_liquid))), inverted);
    const Mask swap = hn::And(sinks, hn::Or(is_zero(lower), rising_allowed));
    down = hn::IfThenElseZero(hn::Gt(upper_rank, splat(tables.rank[air])), down);
    const Mask light = hn::And(same, hn::Lt(upper_rank, splat(tables.rank[air])));
    Bytes rise = hn::IfThenElseZero(light, hn::Min(lower_level, hn::Not(upper_level)));
    waiting = hn::Or(waiting, hn::Or(sinks, not_zero(rise)));
    rise = hn::IfThenElseZero(rising_allowed, rise);
    store(hn::VecFromMask(tag, inverted), &step.in_flight[at]);
    moved = hn::Or(moved, hn::Or(swap, not_zero(hn::Or(down, rise))));

    lower_level = hn::Sub(hn::Add(lower_level, down), rise);
    upper_level = hn::Add(hn::Sub(upper_level, down), rise);
    if (carry && step.lower.depth > plane_count) blend_falling(step, at, down, lower_level);
    const Mask lower_empty = hn::And(same, is_zero(lower_level));
    const Mask upper_empty = hn::And(same, is_zero(upper_level));
    swap_where(swap, lower_level, upper_level);
    store(lower_level, &below[level_plane][at]);
    store(upper_level, &above[level_plane][at]);
    store(hn::IfThenZeroElse(lower_empty, hn::IfThenElse(swap, upper, lower)), &below[material_plane][at]);
    store(hn::IfThenZeroElse(upper_empty, hn::IfThenElse(swap, lower, upper)), &above[material_plane][at]);
    if constexpr (carry) {
      if (!any(hn::Or(swap, hn::Or(lower_empty, upper_empty)))) continue;
      for (int plane = variant_plane; plane < step.lower.depth; ++plane) {
        swap_and_clear(step, cell_planes[plane], at, swap, lower_empty, upper_empty);
      }
    }
  }
  if (any(moved)) step.result = {.busy = true, .moved_lower = true, .moved_upper = true};
  if (any(waiting)) step.result.busy = true;
}

/// Whether `grain`, in the upper layer, can go by way of the cell `beside` it to the `target` under that.
HWY_INLINE Mask can_slide(const FlowTables& tables, Bytes grain, Bytes level, Bytes in_flight, Bytes beside,
                          Bytes target) {
  const Bytes rank = rank_of(tables, grain);
  const Bytes no_fluid = splat(tables.first_powder);
  const Mask open = hn::And(hn::Lt(beside, no_fluid), hn::Lt(target, no_fluid));
  const Mask sinks = hn::Gt(rank, hn::Max(rank_of(tables, target), splat(tables.rank[air])));
  // A fluid slides only to get under a lighter one of its own kind. A film of liquid that did would lift more than it
  // weighs, and so could pump for ever.
  const Kinds kinds(tables);
  const Mask both_gas = hn::And(is_gas(kinds, grain), is_gas(kinds, target));
  const Mask slides = hn::Or(is_powder(kinds, grain),
                             hn::Or(both_gas, hn::And(is_liquid(kinds, target), hn::Eq(level, splat(full_level)))));
  return hn::And(hn::And(open, sinks), hn::And(slides, is_zero(in_flight)));
}

/// What cannot go straight down swaps with a lighter fluid diagonally below.
template <Axis axis, bool carry>
void slide(Step& step, const std::uint8_t* noise) {
  for (int pair = step.rows.first / 2, beyond = step.rows.beyond / 2; pair < beyond; pair += lanes) {
    Bytes upper_even, upper_odd, lower_even, lower_odd, flying_even, flying_odd, level_even, level_odd;
    load_pairs<axis>(step.upper.planes[level_plane].data(), pair, level_even, level_odd);
    load_pairs<axis>(step.upper.planes[material_plane].data(), pair, upper_even, upper_odd);
    load_pairs<axis>(step.lower.planes[material_plane].data(), pair, lower_even, lower_odd);
    load_pairs<axis>(step.in_flight.data(), pair, flying_even, flying_odd);
    Mask even_slides = can_slide(step.tables, upper_even, level_even, flying_even, upper_odd, lower_odd);
    Mask odd_slides = can_slide(step.tables, upper_odd, level_odd, flying_odd, upper_even, lower_even);
    if (!any(hn::Or(even_slides, odd_slides))) continue;

    step.result = {.busy = true, .moved_lower = true, .moved_upper = true};
    const Mask lucky = hn::Lt(load(noise + pair), splat(slide_odds));
    even_slides = hn::And(even_slides, lucky);
    odd_slides = hn::And(odd_slides, lucky);
    for (int plane = 0; plane < (carry ? step.lower.depth : variant_plane); ++plane) {
      load_pairs<axis>(step.upper.planes[plane].data(), pair, upper_even, upper_odd);
      load_pairs<axis>(step.lower.planes[plane].data(), pair, lower_even, lower_odd);
      swap_where(even_slides, upper_even, lower_odd);
      swap_where(odd_slides, upper_odd, lower_even);
      store_pairs<axis>(upper_even, upper_odd, step.upper.planes[plane].data(), pair);
      store_pairs<axis>(lower_even, lower_odd, step.lower.planes[plane].data(), pair);
    }
  }
}

/// A gas gives half of its lead to its neighbour, if that holds air or the same gas.
template <Axis axis, bool carry>
void spread(Step& step, const std::uint8_t* noise) {
  const FlowTables& tables = step.tables;
  const Kinds kinds(tables);
  auto& cells = step.lower.planes;
  for (int pair = step.rows.first / 2, beyond = step.rows.beyond / 2; pair < beyond; pair += lanes) {
    Bytes even_level, odd_level;
    load_pairs<axis>(cells[level_plane].data(), pair, even_level, odd_level);
    const Bytes even_lead = hn::SaturatedSub(even_level, odd_level);
    const Bytes difference = hn::Or(even_lead, hn::SaturatedSub(odd_level, even_level));
    Mask flows = hn::Gt(difference, splat(least_heavy_gas_step - 1));
    if (!any(flows)) continue;

    Bytes even, odd, flying_even, flying_odd;
    load_pairs<axis>(cells[material_plane].data(), pair, even, odd);
    load_pairs<axis>(step.in_flight.data(), pair, flying_even, flying_odd);
    const Mask odd_gives = is_zero(even_lead);
    const Bytes giver = hn::IfThenElse(odd_gives, odd, even);
    const Bytes taker = hn::IfThenElse(odd_gives, even, odd);
    const Mask resting = is_zero(hn::IfThenElse(odd_gives, flying_odd, flying_even));
    const Mask accepts = hn::Or(is_zero(taker), hn::Eq(taker, giver));
    flows = hn::And(hn::And(flows, is_gas(kinds, giver)), hn::And(resting, accepts));
    const Mask heavy = hn::Gt(rank_of(tables, giver), splat(tables.rank[air]));
    const Bytes least = hn::IfThenElse(heavy, splat(least_heavy_gas_step), splat(least_light_gas_step));
    flows = hn::AndNot(hn::Lt(difference, least), flows);
    if (!any(flows)) continue;

    step.result.busy = step.result.moved_lower = true;
    flows = hn::AndNot(hn::Gt(load(noise + pair), look_up(tables.fluidity, tables.pages, giver)), flows);
    const Bytes half = hn::IfThenElseZero(flows, hn::ShiftRight<1>(difference));
    const Bytes even_gain = hn::IfThenElse(odd_gives, half, hn::Sub(hn::Zero(tag), half));
    store_pairs<axis>(hn::Add(even_level, even_gain), hn::Sub(odd_level, even_gain), cells[level_plane].data(), pair);

    const Mask wets = hn::And(flows, is_zero(taker));
    if (!any(wets)) continue;
    for (int plane = 0; plane < (carry ? step.lower.depth : level_plane); ++plane) {
      if (plane == level_plane) continue;
      load_pairs<axis>(cells[plane].data(), pair, even, odd);
      const Bytes given = hn::IfThenElse(odd_gives, odd, even);
      store_pairs<axis>(hn::IfThenElse(wets, given, even), hn::IfThenElse(wets, given, odd), cells[plane].data(), pair);
    }
  }
}

inline void tally_fading(const Step& step, Tally& faded) {
  const auto& cells = step.lower.planes;
  for (MaterialId gas = air + 1; gas < step.tables.first_liquid; ++gas) {
    if (step.tables.fade[gas] <= 1) continue;
    const auto rate = static_cast<std::uint8_t>(step.tables.fade[gas] - 1);
    int lost = 0;
    for (int pair = step.rows.first; pair < step.rows.beyond; pair += Rows::pair_cells) {
      const std::uint8_t* levels = &cells[level_plane][pair];
      const std::uint8_t* materials = &cells[material_plane][pair];
      for (int at = 0; at < Rows::pair_cells; ++at)
        lost += static_cast<std::uint8_t>((levels[at] < rate ? levels[at] : rate) & (materials[at] == gas ? 0xff : 0));
    }
    faded.add(gas, -lost);
  }
}

template <bool carry>
void fade(Step& step, Tally& faded) {
  tally_fading(step, faded);
  auto& cells = step.lower.planes;
  for (auto [at, beyond] = step.rows; at < beyond; at += lanes) {
    const Bytes rate = look_up(step.tables.fade, step.tables.pages, load(&cells[material_plane][at]));
    if (!any(not_zero(rate))) continue;
    step.result.busy = step.result.moved_lower = true;
    const Bytes level = hn::SaturatedSub(load(&cells[level_plane][at]), hn::SaturatedSub(rate, splat(1)));
    store(level, &cells[level_plane][at]);
    const Mask gone = hn::And(not_zero(rate), is_zero(level));
    for (int plane = 0; plane < (carry ? step.lower.depth : level_plane); ++plane) {
      store(hn::IfThenZeroElse(gone, load(&cells[plane][at])), &cells[plane][at]);
    }
  }
}

template <bool carry, Axis first, Axis second>
void run_passes(Step& step, const StepInput& input) {
  const std::uint8_t above = step.upper.contents;
  const std::uint8_t below = step.lower.contents;
  const std::uint8_t* noise = input.noise;
  fall<carry>(step, input.may_rise);
  // Powder that floats up, or a fluid that sinks, may slide in the same step.
  if (((above | below) & ~light_gas) != 0) {
    slide<first, carry>(step, noise);
    slide<second, carry>(step, noise + layer_pairs);
  }
  if (((above | below) & (light_gas | other_fluid)) != 0) {
    spread<first, carry>(step, noise + layer_cells);
    spread<second, carry>(step, noise + layer_cells + layer_pairs);
    fade<carry>(step, *input.faded);
  }
}

template <bool carry>
void run_passes(Step& step, const StepInput& input) {
  if (input.x_first) {
    run_passes<carry, Axis::x, Axis::z>(step, input);
  } else {
    run_passes<carry, Axis::z, Axis::x>(step, input);
  }
}

inline StepResult step_layers(FlowLayer& lower, FlowLayer& upper, const StepInput& input) {
  Step step(lower, upper, *input.tables);
  if (lower.depth > variant_plane) {
    run_passes<true>(step, input);
  } else {
    run_passes<false>(step, input);
  }
  return step.result;
}

inline StepResult cross_edge(FlowLayer& lower, FlowLayer& upper, const StepInput& input) {
  Step step(lower, upper, *input.tables);
  for (int at = 0; at < Rows::pair_cells; at += lanes) {
    const Bytes below = load(&lower.planes[material_plane][at]), above = load(&upper.planes[material_plane][at]);
    const Mask inverted =
        is_inverted(Kinds(step.tables), below, rank_of(step.tables, below), above, rank_of(step.tables, above));
    store(hn::VecFromMask(tag, inverted), &step.in_flight[at]);
  }
  slide<Axis::z, true>(step, input.noise);
  spread<Axis::z, true>(step, input.noise + layer_cells);
  return step.result;
}

}  // namespace cairn::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
