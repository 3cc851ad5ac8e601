// The staggered shallow-water scheme of Stelling and Duinmeijer (2003). Runs hold liquid, and links a speed.
//
// This is the one definition of how a link moves. A tile's rows are read in place, and its other links are first packed
// into arrays of the same form. Only operations that IEEE 754 fixes are used, so all instruction sets agree.
#if defined(CAIRN_SHALLOW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_SHALLOW_INL
#undef CAIRN_SHALLOW_INL
#else
#define CAIRN_SHALLOW_INL
#endif

#include "sim/kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::sim::HWY_NAMESPACE::shallow {

using namespace hydro;

using Reals = hn::CappedTag<float, 16>;
using Real = hn::Vec<Reals>;
using Holds = hn::Mask<Reals>;
constexpr Reals reals;
constexpr int width = hn::MaxLanes(reals);
constexpr std::array<int, 2> offsets{1, chunk_edge};
constexpr int half_full = full_level / 2;

/// The drag of a floor or a roof is the square of the speed, times this, over the depth. Walls have none.
constexpr float roughness = 1.F / 128;
/// Of the last tick's rise, which is added to a head. It damps ripples that are a few cells long.
constexpr float ripple_damping = 0.25F;
/// Liquids take their steps in turn, so one of two layers sees the other a tick late. That would feed the waves between
/// them, without more damping, and more inertia to keep that stable.
constexpr float layered_damping = 0.5F, layered_inertia = 1.7F;
/// Of what its links owe, by a surface. Under half of the step that wakes a link.
constexpr float most_felt = 1.75F;
/// Of a debt beyond rounding, in each tick.
constexpr float forgetting = 1.F / 16;
/// Of what a deep run holds, through one link in a tick. With more through two, its surface would break up.
constexpr float most_leaving = 0.4F;
/// The units a tick that the step which wakes a link moves, however viscous the liquid. So creeping comes to an end.
constexpr float least_creep = 0.25F;
/// Denormal numbers are slow.
constexpr float least_speed = 1e-9F;

HWY_INLINE Real all(float value) { return hn::Set(reals, value); }
HWY_INLINE Real zero() { return hn::Zero(reals); }
HWY_INLINE Real get(const float* from) { return hn::LoadU(reals, from); }
HWY_INLINE void put(Real value, float* to) { hn::StoreU(value, reals, to); }
HWY_INLINE Real positive(Real value) { return hn::Max(value, zero()); }
HWY_INLINE Real within(Real value, Real least, Real most) { return hn::Min(hn::Max(value, least), most); }
HWY_INLINE Real within(Real value, float most) { return within(value, all(-most), all(most)); }
/// To the nearest whole number, with ties to even.
HWY_INLINE Real rounded(Real value) { return (value + all(0x1.8p23F)) - all(0x1.8p23F); }

HWY_INLINE void note(Holds found, int at, std::uint32_t* bits) {
  std::uint64_t mask = 0;
  hn::StoreMaskBits(reals, found, reinterpret_cast<std::uint8_t*>(&mask));
  const auto word = static_cast<std::uint32_t>(mask);
  bits[chunk_index(at)] = (within_chunk(at) == 0 ? 0 : bits[chunk_index(at)]) | word << within_chunk(at);
}

HWY_INLINE void fetch(const ArraysAhead& ahead, int at) {
  constexpr int line_values = 16, second_level = 2;
  if (ahead.front() == nullptr || at % line_values != 0) return;
#pragma GCC unroll 8
  for (const float* values : ahead) __builtin_prefetch(values + at, 0, second_level);
}

HWY_INLINE Real level_of(const RunArrays& runs, int at) {
  return get(runs[Node::bed] + at) + get(runs[Node::held] + at);
}

HWY_INLINE Holds is_full(const RunArrays& runs, int at) {
  return hn::And(level_of(runs, at) == get(runs[Node::roof] + at), get(runs[Node::held] + at) > zero());
}

inline void find_steps(const RunArrays& runs, int offset, const Hydraulics& liquid, Lanes links, std::uint32_t* bits) {
  for (int at = links.first; at < links.beyond; at += width) {
    const int next = at + offset;
    const Real timer = get(runs[Node::timer] + at), other = get(runs[Node::timer] + next);
    Holds found = hn::AndNot(hn::And(timer == zero(), other == zero()), hn::Min(timer, other) <= all(1));
    if (!hn::AllFalse(reals, found)) {
      const Real low = level_of(runs, at), high = level_of(runs, next);
      const Real step = (low - high) + (get(runs[Node::load] + at) - get(runs[Node::load] + next));
      const Real sill = hn::Max(get(runs[Node::bed] + at), get(runs[Node::bed] + next));
      const Holds is_deep = hn::IfThenElse(step > zero(), low, high) - sill > all(liquid.cling);
      found = hn::And(hn::And(found, is_deep), hn::Abs(step) > all(liquid.step - 1));
    }
    note(found, at, bits);
  }
}

inline void find_full(const RunArrays& runs, Lanes stretch, std::uint32_t* bits) {
  for (int at = stretch.first; at < stretch.beyond; at += width) note(is_full(runs, at), at, bits);
}

inline void sum_sides(const DenseTile& tile, const SumArrays& sums, Lanes runs) {
  if (runs.first >= layer_cells) {
    for (float* field : sums) std::fill(field + runs.first, field + runs.beyond, 0.F);
    return;
  }
  for (int at = runs.first; at < runs.beyond; at += width) {
    Real owed = zero(), rise = zero();
    for (int axis = 0; axis < 2; ++axis) {
      const LinkArrays& links = tile.links[axis];
      const int before = at - offsets[axis];
      const Real out = get(links[Link::flux] + at), in = get(links[Link::flux] + before);
      put(get(links[Link::speed] + at), sums[Sum::speed + axis] + at);
      put(get(links[Link::speed] + before), sums[Sum::speed + axis + 2] + at);
      put(out, sums[Sum::flux + axis] + at);
      put(in, sums[Sum::flux + axis + 2] + at);
      const Real from_low = positive(in), from_high = positive(zero() - out);
      put(from_low + from_high, sums[Sum::cross_flux + 1 - axis] + at);
      put(from_low * get(links[Link::cross] + before) + from_high * get(links[Link::cross] + at),
          sums[Sum::cross_momentum + 1 - axis] + at);
      owed = owed + (get(links[Link::carry] + before) - get(links[Link::carry] + at));
      rise = rise + (in - out);
    }
    put(owed, sums[Sum::swell] + at);
    put(rise, sums[Sum::lift] + at);
  }
}

inline void find_heads(const RunArrays& runs, const SumArrays& sums, const Hydraulics& liquid, Lanes stretch) {
  for (int at = stretch.first; at < stretch.beyond; at += width) {
    const Real kind =
        liquid.has_pressure ? get(runs[Node::sealed] + at) : hn::IfThenElseZero(is_full(runs, at), all(Sum::blocked));
    const Holds sealed = kind == all(Sum::sealed);
    const Real swell = hn::IfThenZeroElse(sealed, within(get(sums[Sum::swell] + at), most_felt));
    const Holds layered = get(runs[Node::others] + at) > zero();
    const Real damping = hn::IfThenElse(layered, all(layered_damping), all(ripple_damping));
    const Real lift = get(runs[Node::load] + at) + swell + get(sums[Sum::lift] + at) * damping;
    put(hn::IfThenElse(hn::And(layered, kind == zero()), all(Sum::layered), kind), sums[Sum::kind] + at);
    put(swell, sums[Sum::swell] + at);
    put(hn::AllFalse(reals, sealed) ? lift : hn::IfThenElse(sealed, get(runs[Node::pressure] + at), lift),
        sums[Sum::lift] + at);
    Real leaving = zero();
    for (int axis = 0; axis < 2; ++axis) {
      // By flux, or the dry side of a front would hold it back.
      const Real high = hn::Abs(get(sums[Sum::flux + axis] + at)), low = hn::Abs(get(sums[Sum::flux + axis + 2] + at));
      const Real momentum = high * get(sums[Sum::speed + axis] + at) + low * get(sums[Sum::speed + axis + 2] + at);
      put(within(momentum / hn::Max(high + low, all(calm_flux)), 1), sums[Sum::across + 1 - axis] + at);
      leaving = leaving + positive(get(sums[Sum::flux + axis] + at)) +
                positive(zero() - get(sums[Sum::flux + axis + 2] + at));
    }
    // A current and a wave share the one cell a tick that a step can carry, so a run that empties fast counts as
    // deeper.
    const Real held = get(runs[Node::held] + at), staying = positive(all(1) - leaving / hn::Max(held, all(1)));
    const Real margin = within(staying * staying * all(1.3F), all(0.1F), all(1));
    const Real depth = hn::IfThenElse(layered, (held + get(runs[Node::others] + at)) * all(layered_inertia), held);
    put(hn::IfThenZeroElse(sealed, depth / margin), sums[Sum::depth] + at);
  }
}

/// Over the sill. Falling liquid that is packed there counts, or a lake would pour into a hole in its bed for ever.
HWY_INLINE Real head_of(const EndArrays& run, int at, Real depth, Real sill, Real wet_top, Real spared) {
  const Real head = depth + get(run[End::lift] + at);
  const Real jam_low = get(run[End::jam_low] + at);
  const Real jam =
      hn::IfThenElseZero(jam_low < wet_top, positive(get(run[End::jam_high] + at) - hn::Max(jam_low, sill) - spared));
  return hn::IfThenElse(get(run[End::kind] + at) == all(Sum::sealed), head, positive(head) + jam);
}

HWY_INLINE void accelerate_lanes(const EndArrays& a, const EndArrays& b, const LinkArrays& links,
                                 const Hydraulics& liquid, int at, Holds live) {
  const Real bed_a = get(a[End::bed] + at), bed_b = get(b[End::bed] + at);
  const Real held_a = get(a[End::held] + at), held_b = get(b[End::held] + at);
  const Real sill = hn::Max(bed_a, bed_b);
  const Real gap = positive(hn::Min(get(a[End::roof] + at), get(b[End::roof] + at)) - sill);
  const Real depth_a = bed_a + held_a - sill, depth_b = bed_b + held_b - sill;
  const Real speed = get(links[Link::speed] + at);
  // The first cells of a jet are full, and yet do not stand in its way.
  const Real spared = hn::IfThenElseZero(hn::Abs(speed) > all(liquid.jet_speed), all(2 * full_level));
  const Real wet_top = sill + hn::Min(hn::Max(depth_a, depth_b), gap);
  const Real head_a = head_of(a, at, depth_a, sill, wet_top, spared),
             head_b = head_of(b, at, depth_b, sill, wet_top, spared);

  // From here on, positive is downstream.
  const Real lead = hn::IfThenElse(head_a == head_b, depth_a - depth_b, head_a - head_b);
  const Holds forward = hn::IfThenElse(speed == zero(), lead, speed) >= zero();
  const Real sign = hn::IfThenElse(forward, all(1), all(-1));
  const auto from = [&](End::Field field)
                        HWY_ATTR { return hn::IfThenElse(forward, get(a[field] + at), get(b[field] + at)); };
  const auto to = [&](End::Field field)
                      HWY_ATTR { return hn::IfThenElse(forward, get(b[field] + at), get(a[field] + at)); };
  const Real depth_from = hn::IfThenElse(forward, depth_a, depth_b),
             depth_to = hn::IfThenElse(forward, depth_b, depth_a);
  const Real surface = depth_from + from(End::swell), head = hn::IfThenElse(forward, head_a, head_b);
  const Real wet_to = within(depth_to + to(End::swell), zero(), gap);
  const Holds from_sealed = from(End::kind) == all(Sum::sealed), to_sealed = to(End::kind) == all(Sum::sealed);
  // Where liquid leaves a run both ways, as from a spring or under a waterfall, it starts from rest.
  const Real u = sign * speed, flux = sign * get(links[Link::flux] + at),
             u_behind = positive(sign * from(End::far_speed));
  // What floats has most of its depth under the sill.
  const Holds floats = hn::And(to(End::kind) == all(Sum::layered), depth_from > all(1));
  live = hn::And(live, hn::Min(hn::IfThenElse(floats, from(End::held), depth_from), gap) > all(liquid.cling));
  live = hn::AndNot(to(End::kind) == all(Sum::blocked), live);
  Real area = hn::Max(hn::Min(surface, gap), all(1));
  Real tail = hn::IfThenElse(forward, head_b, head_a);
  const Real per_depth = all(1) / (area + wet_to);

  // Over a brink the flow is critical, at two thirds of its energy. That makes a weir right at any length of crest.
  const Holds brink = hn::AndNot(to_sealed, to(End::bed) < sill - all(half_full));
  const Real energy = head + u_behind * u_behind * all(0.5F / liquid.pull);
  tail = hn::IfThenElse(brink, hn::Max(tail, within(energy * all(2.F / 3), all(1), area)), tail);
  area = hn::IfThenElse(brink, hn::Min(area, tail), area);

  // Liquid that arrives brings its velocity. Speeding up keeps energy, and slowing down keeps momentum.
  const Real behind =
      hn::IfThenElse(u > u_behind, (u + u_behind) * all(0.5F), positive(sign * from(End::far_flux) + flux) * per_depth);
  const Real ahead = positive(zero() - sign * to(End::far_flux) - flux) * per_depth;
  const Real per_held = all(1) / hn::Max(held_a + held_b, area);
  const Real aside = (get(a[End::cross_flux] + at) + get(b[End::cross_flux] + at)) * per_held;
  const Real brought = sign * (get(a[End::cross_momentum] + at) + get(b[End::cross_momentum] + at)) * per_held;
  const Real advection = (behind * (u_behind - u) + ahead * (sign * to(End::far_speed) - u) + (brought - aside * u)) /
                         hn::Max(behind + ahead + aside, all(1));

  // Deep liquid slows every force alike, which leaves a steady flow as it was.
  const Real deepest = all(liquid.deepest);
  const Real pace = deepest / hn::Max(deepest, hn::Max(get(a[End::depth] + at), get(b[End::depth] + at)));
  const Real per_area = all(1) / area;
  const Real friction = hn::IfThenElse(depth_from >= gap, all(2 * roughness * full_level), all(roughness * full_level));
  const Real entry = hn::IfThenElseZero(depth_from > gap, all(Hydraulics::entry_loss / 2));
  const Real viscous =
      hn::Min(all(liquid.viscosity) * per_area * per_area, area * all(liquid.pull * liquid.step / least_creep));
  const Real drag = u * (friction * per_area + entry) + viscous;
  const Real kept = all(1) / (all(1) + drag * pace);
  // Beside a sealed run or another liquid, the rounding to units is felt.
  const Holds is_rough = hn::Not(hn::And(from(End::kind) == zero(), to(End::kind) == zero()));
  const Real calmed = hn::Min(u * hn::IfThenElse(is_rough, all(Hydraulics::sealed_calming), all(Hydraulics::calming)),
                              all(liquid.pull));
  const Real force = advection + all(liquid.pull) * (head - tail) - calmed;
  const Real most = (from(End::held) * all(most_leaving) + all((1 - most_leaving) * full_level)) * per_area;
  const Real next =
      hn::Min((u + force * pace) * kept, hn::IfThenElse(hn::Or(from_sealed, to_sealed), all(HUGE_VALF), most));

  const Holds turns = hn::AndNot(from_sealed, next < zero());
  live = hn::AndNot(hn::And(turns, depth_to <= all(liquid.cling)), live);
  put(hn::IfThenElseZero(hn::And(live, hn::Abs(next) > all(least_speed)), sign * next), links[Link::speed] + at);
  put(hn::IfThenElseZero(live, hn::IfThenElse(turns, wet_to, area)), links[Link::area] + at);
  put(hn::IfThenElseZero(live, all(liquid.pull) * pace * kept), links[Link::response] + at);
  put(hn::IfThenElseZero(live, hn::IfThenElse(turns, to(End::across), from(End::across))), links[Link::cross] + at);
}

inline void accelerate(const EndArrays& low, const EndArrays& high, const LinkArrays& links, const Hydraulics& liquid,
                       Lanes stretch, bool in_rows, const ArraysAhead& ahead) {
  for (int at = stretch.first; at < stretch.beyond; at += width) {
    fetch(ahead, at);
    Holds live = hn::Max(get(low[End::timer] + at), get(high[End::timer] + at)) > zero();
    if (in_rows && within_chunk(at + width) == 0) live = hn::And(live, hn::FirstN(reals, width - 1));
    if (!hn::AllFalse(reals, live)) {
      accelerate_lanes(low, high, links, liquid, at, live);
      continue;
    }
    for (const Link::Field field : {Link::speed, Link::area, Link::response, Link::cross})
      put(zero(), links[field] + at);
  }
}

inline void plan(const LinkArrays& links, const Hydraulics& liquid, Lanes stretch, std::uint32_t* bits) {
  for (int at = stretch.first; at < stretch.beyond; at += width) {
    const Real speed = within(get(links[Link::speed] + at), 1), area = get(links[Link::area] + at);
    // A dry link's debt would never be paid.
    const Real carry = hn::IfThenElseZero(area > zero(), get(links[Link::carry] + at) + speed * area);
    put(speed, links[Link::speed] + at);
    put(speed * area, links[Link::flux] + at);
    put(carry, links[Link::carry] + at);
    put(rounded(carry), links[Link::move] + at);
    if (bits != nullptr)
      note(hn::And(hn::Abs(speed) > all(liquid.calm_speed), hn::Abs(speed * area) > all(calm_flux)), at, bits);
  }
}

inline void find_overdrawn(const DenseTile& tile, float* leaving, Lanes runs, std::uint32_t* bits) {
  for (int at = runs.first; at < runs.beyond; at += width) {
    Real total = get(leaving + at);
    for (int axis = 0; axis < 2 && at < layer_cells; ++axis) {
      const float* moves = tile.links[axis][Link::move] + at;
      total = total + positive(get(moves)) + positive(zero() - get(moves - offsets[axis]));
    }
    put(total, leaving + at);
    note(total > get(tile.runs[Node::held] + at), at, bits);
  }
}

inline void find_overfilled(const DenseTile& tile, Lanes runs, std::uint32_t* bits) {
  for (int at = runs.first; at < runs.beyond; at += width) {
    Real gain = get(tile.runs[Node::gain] + at);
    for (int axis = 0; axis < 2 && at < layer_cells; ++axis) {
      const float* moves = tile.links[axis][Link::move] + at;
      gain = gain + (get(moves - offsets[axis]) - get(moves));
    }
    put(gain, tile.runs[Node::gain] + at);
    note(level_of(tile.runs, at) + get(tile.runs[Node::falling] + at) + gain > get(tile.runs[Node::roof] + at), at,
         bits);
  }
}

inline void find_drops(const RunArrays& runs, int offset, const LinkArrays& links, Lanes stretch, std::uint32_t* bits) {
  for (int at = stretch.first; at < stretch.beyond; at += width) {
    const Real move = get(links[Link::move] + at);
    const Real onward = get(runs[Node::bed] + at) - level_of(runs, at + offset);
    const Real back = get(runs[Node::bed] + at + offset) - level_of(runs, at);
    note(hn::AndNot(move == zero(), hn::IfThenElse(move > zero(), onward, back) > all(full_level)), at, bits);
  }
}

inline void settle(const LinkArrays& links, Lanes stretch) {
  for (int at = stretch.first; at < stretch.beyond; at += width) {
    const Real owed = within(get(links[Link::carry] + at) - get(links[Link::move] + at), Hydraulics::most_owed);
    put(owed - (owed - within(owed, 0.5F)) * all(forgetting), links[Link::carry] + at);
  }
}

inline void doze(const RunArrays& fields, const Footprint& stirred, Lanes runs, std::uint32_t* timed,
                 std::uint32_t* calmed) {
  for (int at = runs.first; at < runs.beyond; at += width) {
    const std::uint64_t bits =
        at < layer_cells ? stirred.rows[chunk_index(at)] >> within_chunk(at) & bit_range(0, width - 1) : 0;
    const Holds restless = hn::Or(get(fields[Node::falling] + at) > zero(),
                                  hn::LoadMaskBits(reals, reinterpret_cast<const std::uint8_t*>(&bits)));
    const Real before = get(fields[Node::timer] + at);
    const Holds untouched = hn::And(before <= zero(), get(fields[Node::gain] + at) == zero());
    const Real asleep = hn::IfThenZeroElse(untouched, all(Hydraulics::unchecked));
    const Real timer =
        hn::IfThenElse(restless, all(Hydraulics::patience), hn::IfThenElse(before > all(1), before - all(1), asleep));
    put(timer, fields[Node::timer] + at);
    put(zero(), fields[Node::gain] + at);
    note(hn::Not(timer == zero()), at, timed);
    note(timer == all(1), at, calmed);
  }
}

}  // namespace cairn::sim::HWY_NAMESPACE::shallow
HWY_AFTER_NAMESPACE();

#endif
