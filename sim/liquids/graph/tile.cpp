#include "sim/liquids/graph/tile.hpp"

namespace cairn::sim::hydro {

int Layout::run_at(int spot, int height) const {
  for (int number = runs_in(spot); number-- > 0;) {
    const int index = run_in(spot, number);
    if (runs[index].bottom <= height) return height < runs[index].top ? index : -1;
  }
  return -1;
}

bool comes_before(RunRef a, RunRef b) { return std::tie(a.tile->pos, a.index) < std::tie(b.tile->pos, b.index); }

std::size_t Tile::bytes() const {
  constexpr std::size_t for_each_run = sizeof(Run) + sizeof(Seal) + 2 * sizeof(int);
  return sizeof(Tile) + layout.runs.size() * for_each_run + marks.size() * sizeof(std::uint64_t) + nodes.bytes() +
         2 * rows[0].bytes() + 2 * inner.links.bytes() + inner.firsts.size() * sizeof(int) +
         listed_.size() * sizeof(Listed);
}

DenseTile Tile::dense() {
  static Planes<1> zeros = [] {
    Planes<1> made;
    made.assign(4 * layer_cells);
    return made;
  }();
  RunArrays runs = nodes.arrays();
  if (size() <= 4 * layer_cells) {
    if (!extents.has_falling) runs[Node::falling] = runs[Node::jam_low] = runs[Node::jam_high] = zeros[0];
    if (!extents.has_layers) runs[Node::load] = runs[Node::others] = zeros[0];
    if (!has_seals) runs[Node::sealed] = zeros[0];
  }
  DenseTile tile{runs, {rows[0].arrays(), rows[1].arrays()}};
  if (has_seals) return tile;
  // Only a conduit reads these.
  thread_local Planes<1> unread;
  unread.reserve(layer_cells);
  for (LinkArrays& links : tile.links) links[Link::response] = unread[0];
  return tile;
}

void Tile::refresh_hatches(const Tick& tick) {
  if (const Heights heights = std::exchange(stale.rebuilt, {}); heights.any())
    find_hatches(tick, pos, heights.lowest, heights.highest + 1, hatch_map);
}

void Tile::uncheck(RowMask which) {
  timed |= which;
  float* timers = nodes[Node::timer];
  const auto uncheck_runs = [&](int first, int beyond) {
    for (int run = first; run < beyond; ++run) timers[run] = timers[run] == 0 ? Hydraulics::unchecked : timers[run];
  };
  for_each_bit(which.bits, [&](int z) {
    uncheck_runs(z * chunk_edge, (z + 1) * chunk_edge);
    uncheck_runs(layout.lower[z * chunk_edge], layout.lower[(z + 1) * chunk_edge]);
  });
}

void Tile::wake(int run, float timer) {
  if (is_beyond(run)) return;
  nodes[Node::timer][run] = std::max(nodes[Node::timer][run], timer);
  timed.bits |= bit(chunk_index(layout.runs[run].spot));
}

void Tile::prepare_to_move() {
  for (LinkPlanes& links : rows) {
    if (links.empty()) links.assign(layer_cells);
  }
}

void Tile::prepare_seams() {
  for (Seam& seam : seams) {
    for (auto& end : seam.ends) end.reserve(seam.size());
  }
}

void Tile::index_links() {
  first_listed_.assign(layout.runs.size(), -1);
  listed_.clear();
  for_each_set([&](LinkSet& set, Tile& low, Tile& high) {
    for (int index = 0; index < set.size(); ++index) {
      const auto add = [&](RunRef run, RunRef other, float sign) {
        if (run.tile != this || is_beyond(run.index)) return;
        const int next = std::exchange(first_listed_[run.index], static_cast<int>(listed_.size()));
        listed_.push_back({{&set.links, index, other, sign, &set == &hatches}, next});
      };
      const RunRef a{&low, set.entries[index].low}, b{&high, set.entries[index].high};
      add(a, b, -1);
      add(b, a, 1);
    }
  });
}

}  // namespace cairn::sim::hydro
