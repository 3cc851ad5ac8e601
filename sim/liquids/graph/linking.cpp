#include "sim/liquids/graph/linking.hpp"

#include <numeric>

namespace cairn::sim::hydro {
namespace {

/// Calls `visit(run, other run, sill, top)` for each pair of the two spots' runs that overlap, from the bottom.
template <class Visit>
void for_each_overlap(const Layout& one, int spot, const Layout& other, int other_spot, Visit visit) {
  for (int i = 0, k = 0; i < one.runs_in(spot) && k < other.runs_in(other_spot);) {
    const int a = one.run_in(spot, i), b = other.run_in(other_spot, k);
    const std::int16_t sill = std::max(one.runs[a].bottom, other.runs[b].bottom);
    const std::int16_t top = std::min(one.runs[a].top, other.runs[b].top);
    if (sill < top) visit(a, b, sill, top);
    ++(one.runs[a].top == top ? i : k);
  }
}

Opening opening_at(int spot, int side, int sill, int top) {
  return {static_cast<std::uint16_t>(spot), static_cast<std::uint8_t>(side), static_cast<std::int16_t>(sill),
          static_cast<std::int16_t>(top)};
}

bool is_at_side(const Box& area, int spot, int side) {
  const CellPos& last = side < 2 ? area.high : area.low;
  return side % 2 == 0 ? within_chunk(spot) == last.x : chunk_index(spot) == last.z;
}

void make_planes(LinkSet& set) {
  constexpr int links_worth_an_index = 256;
  set.firsts.assign(set.size() >= links_worth_an_index ? layer_cells + 1 : 0, 0);
  if (!set.firsts.empty()) {
    for (const LinkSet::Entry& entry : set.entries) ++set.firsts[entry.opening.spot + 1];
    std::partial_sum(set.firsts.begin(), set.firsts.end(), set.firsts.begin());
  }
  set.links.assign(set.entries.size());
  set.stepping = {};
  set.live.assign(set.lanes().beyond, 0);
  set.wanted.assign(set.lanes().beyond, 0);
}

void list_inner_links(Tile& tile, const std::array<bool, sides.size()>& is_open) {
  const Layout& layout = tile.layout;
  auto &inner = tile.inner.entries, &hatches = tile.hatches.entries;
  inner.clear();
  hatches.clear();
  const bool has_open_side = std::ranges::count(is_open, true) > 0;
  Footprint spots = Footprint::of(layout.area);
  if (!has_open_side) {
    Footprint stacked;
    for (int run = first_lower; run < tile.size(); ++run) stacked.add(layout.runs[run].spot);
    spots &= stacked.grown();
  }
  spots.for_each_spot([&](int spot) {
    for (int side = 0; side < (has_open_side ? 4 : 2); ++side) {
      if (!is_at_side(layout.area, spot, side)) {
        const int next = spot + row_offsets[side % 2];
        if (side >= 2 || layout.runs_in(spot) + layout.runs_in(next) == 2) continue;
        for_each_overlap(layout, spot, layout, next, [&](int a, int b, int sill, int top) {
          if (a != spot || b != next) inner.push_back({opening_at(spot, side, sill, top), a, b});
        });
        continue;
      }
      for (int number = 0; is_open[side] && number < layout.runs_in(spot); ++number) {
        const int run = layout.run_in(spot, number), beyond = first_beyond + side;
        const Opening opening = opening_at(spot, side, layout.runs[run].bottom, layout.runs[run].top);
        if (opening.sill < opening.top) inner.push_back({opening, side < 2 ? run : beyond, side < 2 ? beyond : run});
      }
    }
    for (int number = 1; number < layout.runs_in(spot); ++number) {
      const int below = layout.run_in(spot, number - 1), above = layout.run_in(spot, number);
      const int sill = layout.runs[above].bottom;
      if (layout.runs[below].top == sill) hatches.push_back({opening_at(spot, upward, sill, sill + 1), below, above});
    }
  });
}

bool put_state(LinkPlanes& links, int index, const LinkRecord& record) {
  if (has_state(links, index)) return true;
  for (int field = 0; field < Link::state_fields; ++field) links[field][index] = record.state[field];
  return true;
}

/// Finds links by their places. Those mostly come in order, so it looks on from the last that it found.
class LinkFinder {
 public:
  explicit LinkFinder(LinkSet& set) : set_(set), next_(set.entries.begin()) {}

  /// Returns false if the set has no link there.
  bool put(const LinkRecord& record, int height) {
    constexpr int most_steps = 4;
    const Opening& place = record.opening;
    const auto is_before = [key = key_of(place, height)](const LinkSet::Entry& entry) {
      return key_of(entry.opening, entry.opening.sill) <= key;
    };
    const auto first = set_.entries.begin(), end = set_.entries.end();
    for (int step = 0; step < most_steps && next_ != end && is_before(*next_); ++step) ++next_;
    if ((next_ != end && is_before(*next_)) || (next_ != first && !is_before(next_[-1])))
      next_ = std::partition_point(first, end, is_before);
    if (next_ == first) return false;
    const Opening& found = next_[-1].opening;
    return found.spot == place.spot && found.side == place.side && height < found.top &&
           put_state(set_.links, static_cast<int>(next_ - first) - 1, record);
  }

 private:
  static int key_of(const Opening& place, int height) { return (place.spot * 8 + place.side) * 8192 + height; }

  LinkSet& set_;
  std::vector<LinkSet::Entry>::iterator next_;
};

/// Calls `put(record, height)` for each at its sill, and then one cell higher for those that found no link there.
template <class Put>
void put_all(std::vector<LinkRecord> records, Put put) {
  std::erase_if(records, [&](const LinkRecord& record) { return put(record, record.opening.sill); });
  for (const LinkRecord& record : records) put(record, record.opening.sill + 1);
}

void put_links(Tile& tile, std::vector<LinkRecord> records, const std::array<bool, sides.size()>& is_open) {
  if (!records.empty()) tile.prepare_to_move();
  LinkFinder inner(tile.inner), hatches(tile.hatches);
  put_all(std::move(records), [&](const LinkRecord& record, int height) {
    const auto [spot, side, sill, top] = record.opening;
    if (side == upward) return hatches.put(record, height);
    if (side < 2 && is_at_side(tile.layout.area, spot, side)) {
      if (!is_open[side]) tile.seams[side].carried.push_back(record);
      return !is_open[side] || inner.put(record, height);
    }
    const bool has_row = side < 2 && !is_at_side({{}, {chunk_last, 0, chunk_last}}, spot, side);
    const Opening row = has_row ? tile.row_opening(spot, side) : Opening{};
    return row.sill <= height && height < row.top ? put_state(tile.rows[side], spot, record)
                                                  : inner.put(record, height);
  });
}

void put_runs(Tile& tile, const std::vector<RunRecord>& records) {
  for (const RunRecord& record : records) {
    int run = tile.layout.run_at(record.spot, record.bottom);
    if (run < 0) run = tile.layout.run_at(record.spot, record.bottom + 1);
    if (run < 0) continue;
    tile.wake(run, record.timer);
    if (tile.seals[run] != Seal::none || record.seal == Seal::none) continue;
    tile.set_seal(run, record.seal);
    tile.nodes[Node::pressure][run] = record.pressure;
  }
}

/// Takes out the state of all but the rows' links whose runs are as they were. Those of one spot come from the bottom.
void take_state(Tile& tile, const Layout& next, std::vector<RunRecord>& runs, std::vector<LinkRecord>& links) {
  const auto take_run = [&](int run) {
    if (tile.nodes[Node::timer][run] > 0) runs.push_back(tile.record_of_run(run));
  };
  for (int run = first_lower; run < tile.size(); ++run) take_run(run);
  for (const LinkSet* set : {&tile.inner, &tile.hatches})
    set->for_each_record([&](const LinkRecord& record) { links.push_back(record); });
  for (int spot = 0; spot < std::min(tile.size(), layer_cells); ++spot) {
    const bool stays = tile.layout.runs[spot] == next.runs[spot];
    if (!stays || tile.seals[spot] != Seal::none) take_run(spot);
    if (stays) continue;
    tile.nodes[Node::timer][spot] = 0;
    if (tile.rows[0].empty()) continue;
    tile.for_each_row_link(spot, [&](const LinkRef& link) {
      const int axis = link.links == tile.rows.data() ? 0 : 1;
      if (has_state(*link.links, link.index))
        links.push_back(record_of(*link.links, link.index, tile.row_opening(link.index, axis)));
      for (int field = 0; field < Link::fields; ++field) (*link.links)[field][link.index] = 0;
    });
  }
}

}  // namespace

void lay_out(Tile& tile, const Layout& layout, const Borders& borders) {
  std::vector<RunRecord> runs = std::exchange(tile.carried_runs, {});
  std::vector<LinkRecord> links = std::exchange(tile.carried_links, {});
  if (tile.is_pending()) take_state(tile, layout, runs, links);

  std::array<bool, sides.size()> is_open{};
  for (std::size_t side = 0; side < sides.size(); ++side)
    is_open[side] = borders.edge(side).kind == Edge::Kind::open && !borders.beside(tile.pos, side);
  tile.layout = layout;
  std::array<float, layer_cells> timers{};
  if (!tile.nodes.empty()) std::copy_n(tile.nodes[Node::timer], layer_cells, timers.begin());
  tile.nodes.assign(layout.runs.size());
  std::ranges::copy(timers, tile.nodes[Node::timer]);
  tile.seals.assign(layout.runs.size(), Seal::none);
  tile.marks.clear();
  tile.forget_links();
  list_inner_links(tile, is_open);
  make_planes(tile.inner);
  make_planes(tile.hatches);
  tile.uncheck(tile.timed);
  put_runs(tile, runs);
  put_links(tile, std::move(links), is_open);
}

void stitch(Tile& tile, int axis) {
  Seam& seam = tile.seams[axis];
  std::vector<LinkRecord> records = std::exchange(seam.carried, {});
  seam.for_each_record([&](const LinkRecord& record) { records.push_back(record); });
  seam.entries.clear();
  const Tile* next = tile.beside[axis];
  tile.layout.area.side(sides[axis]).for_each_cell([&](CellPos at) {
    if (next == nullptr) return;
    const CellPos first = next->layout.area.low;
    const int spot = spot_of(at.x, at.z), other = axis == 0 ? spot_of(first.x, at.z) : spot_of(at.x, first.z);
    if (next == &tile && spot == other) return;
    for_each_overlap(tile.layout, spot, next->layout, other, [&](int a, int b, int sill, int top) {
      seam.entries.push_back({opening_at(spot, axis, sill, top), a, b});
    });
  });
  make_planes(seam);
  LinkFinder links(seam);
  put_all(std::move(records), [&](const LinkRecord& record, int height) { return links.put(record, height); });
}

}  // namespace cairn::sim::hydro
