// The stages that move no liquid: from heads to speeds, and from speeds to whole units.
#include "sim/liquids/motion/tile_step.hpp"

#include "sim/liquids/motion/pushes.hpp"

namespace cairn::sim::hydro {
namespace {

/// Through a hatch into air, so that nothing hangs there.
constexpr float slowest_drop = 0.125F;

/// The arrays for the low or the high ends of links along an axis.
EndArrays ends_of(const RunArrays& runs, const SumArrays& sums, int axis, bool is_high) {
  const int far = is_high ? axis : axis + 2;
  EndArrays ends{};
  ends[End::bed] = runs[Node::bed];
  ends[End::roof] = runs[Node::roof];
  ends[End::held] = runs[Node::held];
  ends[End::jam_low] = runs[Node::jam_low];
  ends[End::jam_high] = runs[Node::jam_high];
  ends[End::timer] = runs[Node::timer];
  ends[End::far_speed] = sums[Sum::speed + far];
  ends[End::far_flux] = sums[Sum::flux + far];
  ends[End::cross_flux] = sums[Sum::cross_flux + axis];
  ends[End::cross_momentum] = sums[Sum::cross_momentum + axis];
  ends[End::across] = sums[Sum::across + axis];
  ends[End::swell] = sums[Sum::swell];
  ends[End::lift] = sums[Sum::lift];
  ends[End::depth] = sums[Sum::depth];
  ends[End::kind] = sums[Sum::kind];
  return ends;
}

using PackedEnds = std::array<Planes<End::fields>, 2>;

void accelerate_packed(const ShallowKernels& kernels, const Hydraulics& liquid, LinkSet& set, PackedEnds& packed) {
  if (set.stepping.beyond == 0) return;
  std::array<EndArrays, 2> ends{};
  for (std::size_t end = 0; end < ends.size(); ++end) {
    std::ranges::copy(packed[end].arrays(), ends[end].begin());
    ends[end][End::timer] = set.live.data();
  }
  kernels.accelerate(ends[0], ends[1], set.links.arrays(), liquid, set.stepping, false, {});
}

/// Half of what a tile's first stage reads and writes in rows.
ArraysAhead arrays_to_fetch(const Tile& tile, int axis) {
  const LinkPlanes& links = tile.rows[axis];
  return {links[Link::speed],
          links[Link::flux],
          links[Link::carry],
          links[Link::cross],
          links[Link::area],
          links[Link::move],
          tile.nodes[axis == 0 ? Node::bed : Node::held],
          tile.nodes[axis == 0 ? Node::roof : Node::timer]};
}

/// What a tile's step is about to read and write of the seams at its sides.
void prefetch_seams(Tile& tile) {
  tile.for_each_set([&](LinkSet& set, Tile& low, Tile& high) {
    if (&low == &high) return;
    const Planes<End::fields>& own_ends = static_cast<Seam&>(set).ends[&low == &tile ? 0 : 1];
    if (set.entries.empty() || own_ends.empty()) return;
    for (int field = 0; field < End::timer; ++field) prefetch(own_ends[field], set.lanes());
    for (int field = 0; field < Link::state_fields; ++field) prefetch(set.links[field], set.lanes());
  });
}

}  // namespace

TileStep::TileStep(const Tick& tick, const Hydraulics& liquid, Tile& tile)
    : tick_(tick),
      kernels_(tick.kernels.shallow),
      liquid_(liquid),
      tile_(tile),
      had_rows_(!tile.rows[0].empty()),
      rows_(with_next_rows(tile.timed)) {}

[[gnu::flatten]] void TileStep::find_touches() {
  for (const Node::Field field : {Node::timer, Node::held}) prefetch(tile_.nodes[field], lanes_of(rows_));
  RowMask lower_rows = tile_.timed;
  std::uint8_t sets = 0;
  tile_.for_each_set([&](LinkSet& set, Tile& low, Tile& high) {
    const bool is_low = &low == &tile_, is_high = &high == &tile_;
    Tile& far = is_low ? high : low;
    const std::uint8_t number = sets++;
    sets_[number] = {&set, &far};
    const float *timers = tile_.nodes[Node::timer], *far_timers = far.nodes[Node::timer];
    const float *held = tile_.nodes[Node::held], *far_held = far.nodes[Node::held];
    const LinkRange range = low.links_in(set, low.timed, high, high.timed);
    if (is_low) {
      set.stepping = range.lanes();
      std::fill(set.live.begin() + set.stepping.first, set.live.begin() + set.stepping.beyond, 0.F);
    }
    for (int index = range.first; index < range.beyond; ++index) {
      const auto& [opening, a, b] = set.entries[index];
      // Its own end is asked first, since the other tile is not in the cache.
      const int own = is_low ? a : b, other = is_low ? b : a;
      const bool is_live = (timers[own] > 0 || far_timers[other] > 0) && (held[own] > 0 || far_held[other] > 0);
      if (!is_live) continue;
      if (is_low) set.live[index] = 1;
      if (touches_.empty()) touches_.reserve(sides.size() * std::popcount(rows_.bits));
      const bool is_hatch = opening.side == upward;
      const int sill = opening.sill;
      const auto add = [&](int run, int beyond, int side, bool is_low_end) {
        const bool may_drop = sill > tile_.layout.runs[run].bottom || far.extents.has_layers || is_beyond(beyond);
        touches_.emplace_back() = {run,    index,    beyond,    static_cast<std::uint8_t>(is_hatch ? upward : side),
                                   number, may_drop, is_low_end};
        is_open_ |= is_beyond(run);
        if (run < layer_cells) {
          rows_.bits |= bit(chunk_index(run));
        } else if (!is_beyond(run)) {
          lower_rows.bits |= bit(chunk_index(tile_.layout.runs[run].spot));
        }
      };
      if (is_low) add(a, b, opening.side % 2, true);
      if (is_high) add(b, a, opening.side % 2 + 2, false);
    }
  });
  top_runs_ = lanes_of(rows_);
  lower_runs_ = tile_.lower_lanes(lanes_of(lower_rows));
  if (is_open_) lower_runs_ = whole_lanes(first_beyond, std::max(lower_runs_.beyond, first_lower));
}

// A side that has several links is described by the one that carries most.
void TileStep::add_touches_to(const SumArrays& sums) const {
  for_each_touch([&](const Touch& touch) {
    const auto& [run, side, may_drop, link, set] = touch;
    if (is_beyond(run)) return;
    const float flux = link[Link::flux], inflow = link.sign * flux;
    sums[Sum::swell][run] += link.sign * link[Link::carry];
    sums[Sum::lift][run] += inflow;
    if (link.is_hatch) return;
    if (std::abs(flux) > std::abs(sums[Sum::flux + side][run])) {
      sums[Sum::flux + side][run] = flux;
      sums[Sum::speed + side][run] = link[Link::speed];
    }
    if (inflow <= 0) return;
    sums[Sum::cross_flux + 1 - side % 2][run] += inflow;
    sums[Sum::cross_momentum + 1 - side % 2][run] += inflow * link[Link::cross];
  });
}

void TileStep::accelerate(const TileStep* next) {
  thread_local Planes<Sum::fields> scratch;
  thread_local PackedEnds inner_ends;
  tile_.prepare_to_move();
  find_touches();
  scratch.reserve(tile_.size());
  const SumArrays sums = scratch.arrays();
  const DenseTile dense = tile_.dense();
  if (touches_.size() >= chunk_edge) prefetch_seams(tile_);
  for (const Lanes lanes : runs()) kernels_.sum_sides(dense, sums, lanes);
  add_touches_to(sums);
  for (const Lanes lanes : runs()) {
    Hydraulics here = liquid_;
    here.has_pressure = may_seal(liquid_, {&tile_, lanes.first});
    kernels_.find_heads(dense.runs, sums, here, lanes);
  }

  std::array<EndArrays, sides.size()> by_side{};
  for (int side = 0; side < std::ssize(sides); ++side) by_side[side] = ends_of(dense.runs, sums, side % 2, side >= 2);
  for (auto& end : inner_ends) end.reserve(tile_.inner.size());
  for_each_touch([&](const Touch& touch) {
    const auto& [run, side, may_drop, link, set] = touch;
    if (link.is_hatch) return;
    auto& packed = (set == &tile_.inner ? inner_ends : static_cast<Seam*>(set)->ends)[side / 2];
    float* to = packed[0] + link.index;
    const std::ptrdiff_t stride = packed[1] - packed[0];
#pragma GCC unroll 16
    for (int field = 0; field < End::timer; ++field) to[field * stride] = by_side[side][field][run];
  });
  accelerate_packed(kernels_, liquid_, tile_.inner, inner_ends);
  accelerate_hatches(sums);
  const bool is_next_alike = next != nullptr && next->had_rows_ && (next->tile_.timed.bits & rows_.bits) != 0;
  for (int axis = 0; axis < 2; ++axis) {
    EndArrays high = by_side[axis + 2];
    for (const float*& field : high) field += row_offsets[axis];
    kernels_.accelerate(by_side[axis], high, dense.links[axis], liquid_, links_among(top_runs_, axis), axis == 0,
                        is_next_alike ? arrays_to_fetch(next->tile_, axis) : ArraysAhead{});
  }
  // While they are in the cache, unless a conduit may yet change them.
  if (!tile_.has_seals) plan_rows();
}

// A hatch is an orifice of one square cell, which loses the velocity head and the entry loss.
void TileStep::accelerate_hatches(const SumArrays& sums) {
  LinkSet& set = tile_.hatches;
  for (int index = 0; index < set.size(); ++index) {
    float &speed = set.links[Link::speed][index], &area = set.links[Link::area][index];
    float& response = set.links[Link::response][index];
    const RunRef below{&tile_, set.entries[index].low}, above{&tile_, set.entries[index].high};
    const float u = std::exchange(speed, 0.F);
    area = response = 0;
    if (set.live[index] == 0) continue;
    const bool is_held_up = below[Node::sealed] != 0, is_closed = above[Node::sealed] != 0;
    const bool may_drop = above.is_on_floor() && above[Node::held] > 0 && below[Node::roof] > below[Node::bed] &&
                          sums[Sum::kind][below.index] != Sum::blocked;
    const bool may_rise = is_held_up && above[Node::roof] > above[Node::bed];
    const float under = is_held_up ? below[Node::pressure] : below.is_full() ? below[Node::load] : 0;
    const float floor = below.is_full() ? below.level() : static_cast<float>(above.run().bottom * full_level);
    const float step = (floor - above.level()) + (under - sums[Sum::lift][above.index]);
    const float drag = std::abs(u) * (1 + Hydraulics::entry_loss) / 2 + liquid_.viscosity / (full_level * full_level);
    const float kept = 1 / (1 + drag);
    const float calming = std::clamp(u * Hydraulics::sealed_calming, -liquid_.pull, liquid_.pull);
    float next = (u + liquid_.pull * step - calming) * kept;
    if (!below.is_full() && !is_closed) next = std::min(next, -slowest_drop * kept);
    if (next > 0 ? !may_rise && !(is_closed && may_drop) : !may_drop && !(may_rise && is_closed)) continue;
    speed = next;
    area = next > 0 || is_closed ? full_level
                                 : std::min<float>(full_level, above[Node::held] / std::max(-next, slowest_drop));
    response = liquid_.pull * kept;
  }
}

void TileStep::accelerate_seams() {
  for (Seam& seam : tile_.seams) accelerate_packed(kernels_, liquid_, seam, seam.ends);
}

void TileStep::plan(LinkSet& set) const {
  const auto [first, beyond] = set.stepping;
  if (beyond == 0) return;
  kernels_.plan(set.links.arrays(), liquid_, {first, beyond}, nullptr);
  std::copy(set.links[Link::move] + first, set.links[Link::move] + beyond, set.wanted.begin() + first);
}

void TileStep::plan_rows() {
  for (int axis = 0; axis < 2; ++axis)
    kernels_.plan(tile_.rows[axis].arrays(), liquid_, links_among(top_runs_, axis), restless_[axis].rows.data());
}

void TileStep::plan_seams() {
  for (Seam& seam : tile_.seams) plan(seam);
}

void TileStep::limit_outflow() {
  thread_local Planes<1> scratch;
  thread_local Found overdrawn;
  const DenseTile dense = tile_.dense();
  plan(tile_.inner);
  plan(tile_.hatches);
  if (tile_.has_seals) plan_rows();

  scratch.reserve(tile_.size());
  float* leaving = scratch[0];
  for (const Lanes lanes : runs()) std::fill(leaving + lanes.first, leaving + lanes.beyond, 0.F);
  const auto wanted_out = [](const Touch& touch) { return -touch.link.sign * touch.set->wanted[touch.link.index]; };
  for_each_touch([&](const Touch& touch) { leaving[touch.run] += std::max(0.F, wanted_out(touch)); });
  const auto is_short = [&](int run) {
    return leaving[run] > dense.runs[Node::held][run] && dense.runs[Node::sealed][run] == 0 && !is_beyond(run);
  };
  const auto cut = [&](int run, float& move) {
    move = static_cast<float>(static_cast<int>(double{move} * dense.runs[Node::held][run] / leaving[run]));
  };
  for (const Lanes lanes : runs()) {
    kernels_.find_overdrawn(dense, leaving, lanes, overdrawn.words(lanes));
    overdrawn.for_each([&](int run) {
      if (run >= layer_cells || !is_short(run)) return;
      tile_.for_each_row_link(run, [&](const LinkRef& link) {
        if (link.inflow() < 0) cut(run, link[Link::move]);
      });
    });
  }
  for_each_touch([&](const Touch& touch) {
    if (wanted_out(touch) > 0 && is_short(touch.run)) cut(touch.run, touch.link[Link::move]);
  });
  note_looks();
}

void TileStep::sum_gains() {
  thread_local Found found;
  const DenseTile dense = tile_.dense();
  prefetch(dense.runs[Node::gain], top_runs_);
  const auto add_drop = [&](int index, int side, const LinkRef& link) {
    if (link.inflow() <= 0 || (link.is_hatch && link.sign > 0)) return;
    const RunRef run{&tile_, index};
    const float sill = link.is_hatch ? run[Node::roof] : link.other[Node::bed];
    // Off a cliff, a stream that is thicker than its drop is high has no air under it. Off a floor it has.
    const auto is_off_a_floor = [&] {
      return !is_beyond(link.other.index) && link.other.tile->layout.runs_in(link.other.run().spot) > 1;
    };
    const float drop = sill - run.level();
    if (drop > full_level && (drop > link[Link::area] || is_off_a_floor()))
      drops_.push_back({index, side, link, link.is_hatch ? run.run().top - 1 : static_cast<int>(sill) / full_level});
  };
  for_each_touch([&](const Touch& touch) {
    const auto& [run, side, may_drop, link, set] = touch;
    if (is_beyond(run)) return;
    dense.runs[Node::gain][run] += link.inflow();
    if (may_drop) add_drop(run, side, link);
  });
  for (const Lanes lanes : runs()) {
    kernels_.find_overfilled(dense, lanes, found.words(lanes));
    found.for_each([&](int run) {
      if (dense.runs[Node::sealed][run] == 0) overfilled.push_back({&tile_, run});
    });
  }
  for (int axis = 0; axis < 2; ++axis) {
    const Lanes links = links_among(top_runs_, axis);
    kernels_.find_drops(dense.runs, row_offsets[axis], dense.links[axis], links, found.words(links));
    found.for_each([&](int spot) {
      const int next = spot + row_offsets[axis];
      add_drop(next, axis + 2, {&tile_.rows[axis], spot, {&tile_, spot}, 1, false});
      add_drop(spot, axis, {&tile_.rows[axis], spot, {&tile_, next}, -1, false});
    });
  }
}

}  // namespace cairn::sim::hydro
