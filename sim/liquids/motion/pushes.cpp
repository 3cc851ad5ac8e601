#include "sim/liquids/motion/pushes.hpp"

#include "sim/liquids/graph/survey.hpp"

namespace cairn::sim::hydro {
namespace {

/// A thicker liquid does not soak into the ground.
constexpr double thickest_soaking = 4;
/// In units. It is more than a puddle keeps, since a flooded lawn would take an hour to drain that far.
constexpr float deepest_soaking = 24;

void find_films(const World& world, const Hydraulics& liquid, Tile& tile, Lanes runs, std::vector<CellPos>& films) {
  const float *held = tile.nodes[Node::held], *timers = tile.nodes[Node::timer];
  const Column* column = nullptr;
  const auto is_film = [&, film = std::max(film_of(liquid), deepest_soaking)](int index) {
    return static_cast<int>(std::abs(timers[index]) == 1) & static_cast<int>(held[index] <= film) &
           static_cast<int>(held[index] > 0);
  };
  for (int index = runs.first; index < runs.beyond; ++index) {
    // Most rows have none, and a whole one is looked through without a branch.
    if (within_chunk(index) == 0) {
      int count = 0;
      for (int x = 0; x < chunk_edge; ++x) count += is_film(index + x);
      if (count == 0) index += chunk_last;
    }
    if (is_film(index) == 0) continue;
    const RunRef run{&tile, index};
    if (run.run().bottom == 0 || !is_simple(run)) continue;
    const CellPos pos = cell_at(tile.pos, run.run().spot, world.bounds().low.y + run.run().bottom);
    if (column == nullptr) column = world.find_column(tile.pos);
    if (world.materials()[column->material(run.run().spot, pos.y - 1)].porous) films.push_back(pos);
  }
}

}  // namespace

bool is_pushed(const Hydraulics& liquid, RunRef a, RunRef b) {
  if (a.head() < b.head()) std::swap(a, b);
  const float sill = sill_of(a, b);
  return std::min(a.level(), top_of(a, b)) - sill > film_of(liquid) &&
         a.head() - std::max(b.head(), sill) > liquid.step && !is_blocked(liquid, b);
}

bool is_hatch_pushed(const Hydraulics& liquid, RunRef below, RunRef above) {
  if (above[Node::held] == 0 || !above.is_on_floor()) return false;
  if (!below.is_full()) return below[Node::roof] > below[Node::bed];
  return liquid.has_pressure && above.head() - below.head() > liquid.step;
}

[[gnu::flatten]] bool is_sealed(const Hydraulics& liquid, RunRef run) {
  if (!may_seal(liquid, run) || !run.is_full()) return false;
  const Seal seal = run.tile->seals[run.index];
  if (seal == Seal::pressed || seal == Seal::vented) return seal == Seal::pressed;
  bool has_air = false;
  run.tile->for_each_link(run.index, [&](const LinkRef& link) {
    const RunRef other = link.other;
    if (link.is_hatch) {
      // Whether air comes up a shaft depends on the flow in it, so that is left to the solve.
      has_air |= link.sign < 0 && run.head() >= other[Node::bed] && other[Node::held] + other[Node::others] == 0 &&
                 other[Node::roof] > other[Node::bed];
    } else if (other.level() < other[Node::roof]) {
      const float top = top_of(run, other), sill = sill_of(run, other);
      // A siphon that is running slurps on until its mouth is nearly dry.
      const bool is_slurping = seal == Seal::sucked && !link.links->empty() &&
                               link.sign * link[Link::speed] > liquid.jet_speed &&
                               other.level() - sill > (top - sill) / 8;
      has_air |= other.head() < top && top - sill > liquid.cling && !is_slurping;
    }
  });
  return !has_air;
}

Pushes find_pushes(const Tick& tick, const Hydraulics& liquid, Tile& tile) {
  Pushes found{&tile};
  const auto look = [&](RunRef a, RunRef b, bool is_hatch) {
    const auto is_brimming = [&](RunRef run) { return may_seal(liquid, run) && run.is_full(); };
    if (is_brimming(a) || is_brimming(b)) {
      for (const RunRef run : {a, b}) {
        if (is_brimming(run) && (run.tile != &tile || run[Node::timer] == 0)) found.full.push_back(run);
      }
    } else if (std::min(a[Node::timer], b[Node::timer]) <= 1 &&
               (is_hatch ? is_hatch_pushed(liquid, a, b) : is_pushed(liquid, a, b))) {
      found.pushed.insert(found.pushed.end(), {a, b});
    }
  };
  thread_local Found bits;
  const ShallowKernels& kernels = tick.kernels.shallow;
  const RunArrays fields = tile.dense().runs;
  const float* timers = fields[Node::timer];
  const Lanes top_runs = lanes_of(with_next_rows(tile.timed));
  for (const Node::Field field : {Node::timer, Node::held}) prefetch(fields[field], top_runs);
  for (const Lanes runs : {top_runs, tile.lower_lanes(lanes_of(tile.timed))}) {
    const Lanes sealable = may_seal(liquid, {&tile, runs.first}) ? runs : Lanes{};
    kernels.find_full(fields, sealable, bits.words(sealable));
    bits.for_each([&](int index) {
      bool is_near = timers[index] != 0;
      if (!is_near && index < layer_cells)
        tile.for_each_row_link(index, [&](const LinkRef& link) { is_near |= timers[link.other.index] != 0; });
      if (is_near) found.full.push_back({&tile, index});
    });
    if (tick.world.materials().spec(liquid.liquid).viscosity <= thickest_soaking)
      find_films(tick.world, liquid, tile, runs, found.films);
  }
  for (int axis = 0; axis < 2; ++axis) {
    const Lanes links = links_among(top_runs, axis);
    kernels.find_steps(fields, row_offsets[axis], liquid, links, bits.words(links));
    bits.for_each([&](int spot) {
      if (axis == 1 || within_chunk(spot) < chunk_last) look({&tile, spot}, {&tile, spot + row_offsets[axis]}, false);
    });
  }
  tile.for_each_set([&](LinkSet& set, Tile& low, Tile& high) {
    const float *low_timers = low.nodes[Node::timer], *high_timers = high.nodes[Node::timer];
    const bool is_in_the_open = &low != &high && low.extents.has_sky && high.extents.has_sky;
    const auto [first, beyond] = tile.timed_links(set, low, high);
    for (const auto& [opening, a, b] : std::span(set.entries).first(beyond).subspan(first)) {
      if (is_in_the_open && std::max(a, b) < layer_cells && std::min(low_timers[a], high_timers[b]) > 1) continue;
      if ((&low == &tile && low_timers[a] != 0) || (&high == &tile && high_timers[b] != 0))
        look({&low, a}, {&high, b}, opening.side == upward);
    }
  });
  return found;
}

}  // namespace cairn::sim::hydro
