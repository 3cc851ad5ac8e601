// A column of chunks, as one liquid sees it. A RUN is a vertical stretch of cells that hold no block. It is also cut
// under a narrow shaft, where a HATCH joins its halves. A LINK is the opening between two runs, and holds a speed.
//
// The top run of each spot has that spot's number, so the links between those lie in rows, and need no list. That is
// nearly all of open water. Four runs after them stand for what is beyond open edges, and then come all others.
//
// Runs and links follow from the cells. The only state is that of links, and of runs that are awake: what sleeps has
// none, and so its tile may be dropped at any time.
#pragma once

#include "sim/liquids/graph/hatches.hpp"
#include "sim/liquids/graph/links.hpp"
#include "sim/tick/tick.hpp"

namespace cairn::sim::hydro {

/// In cells above the world's floor. `top` is above its last.
struct Run {
  std::uint16_t spot = 0;
  std::int16_t bottom = 0, top = 0;

  bool operator==(const Run&) const = default;
};

/// What the last solve made of a run that is full.
enum class Seal : std::uint8_t {
  none,
  pressed,  ///< It stays sealed even where air touches it.
  sucked,
  vented  ///< Air has come up through the hatch under it.
};

/// The state of a run that is awake, by its place.
struct RunRecord {
  std::uint16_t spot = 0;
  std::int16_t bottom = 0;
  std::uint8_t timer = 0;
  Seal seal = Seal::none;
  float pressure = 0;

  /// It has no branch, so that a loop of them is vectorised.
  static RunRecord of(int spot, std::int16_t bottom, float timer, Seal seal, float pressure) {
    const bool has_pressure = seal == Seal::pressed || seal == Seal::sucked;
    const std::uint32_t bits = std::bit_cast<std::uint32_t>(pressure + 0.F) & -static_cast<std::uint32_t>(has_pressure);
    const auto ticks = static_cast<std::uint8_t>(static_cast<int>(timer));  // That of a sleeping run may be negative.
    return {static_cast<std::uint16_t>(spot), bottom, ticks, seal, std::bit_cast<float>(bits)};
  }
};

inline constexpr int first_beyond = layer_cells, first_lower = first_beyond + sides.size();
constexpr bool is_beyond(int run) { return run >= first_beyond && run < first_lower; }

/// All that is read from the cells.
struct Layout {
  std::vector<Run> runs;
  std::vector<int> lower;  ///< By spot, and one more: the first of its runs other than the top one.
  Box area;                ///< Of the spots that are in the world, with x and z from 0 to 31.

  bool operator==(const Layout&) const = default;
  [[nodiscard]] int runs_in(int spot) const { return lower[spot + 1] - lower[spot] + 1; }
  /// From the bottom.
  [[nodiscard]] int run_in(int spot, int number) const {
    return lower[spot] + number < lower[spot + 1] ? lower[spot] + number : spot;
  }
  /// -1 if there is a block.
  [[nodiscard]] int run_at(int spot, int height) const;
};

/// Heights in cells above the world's floor, and facts, by which work is spared. They may say more than there is.
struct Extents {
  int lowest_liquid = INT16_MAX, highest_liquid = -1;
  int lowest_foreign = INT16_MAX;  ///< Of what may move when this liquid does: gas, other liquid and light powder.
  bool has_sky = false;   ///< Exact: no block touches the top of the world here. That is then no roof to press against.
  bool is_laden = false;  ///< Some cell has a variant, burns or is warm.
  Fixed lightest_powder = INT64_MAX;
  bool has_falling = false, has_layers = false;
};

/// Values of y. Both ends are included.
struct Heights {
  int lowest = INT32_MAX, highest = INT32_MIN;

  [[nodiscard]] bool any() const { return lowest <= highest; }
  Heights& operator|=(Heights other) {
    return *this = {std::min(lowest, other.lowest), std::max(highest, other.highest)};
  }
};

/// What has changed in a tile's cells since they were read.
struct Staleness {
  RowMask rows{};
  Heights heights{};
  bool is_reshaped = false;  ///< Blocks may have come or gone, so that all must be read again.
  Heights rebuilt{};         ///< Where solids have, in it or near it, since its hatches were found.

  [[nodiscard]] bool any() const { return rows.bits != 0; }
  Staleness& operator|=(const Staleness& other) {
    rows |= other.rows;
    heights |= other.heights;
    is_reshaped |= other.is_reshaped;
    rebuilt |= other.rebuilt;
    return *this;
  }
};

struct Tile;

struct RunRef {
  Tile* tile = nullptr;
  int index = 0;

  bool operator==(const RunRef&) const = default;
  [[nodiscard]] float& operator[](Node::Field field) const;
  [[nodiscard]] const Run& run() const;
  [[nodiscard]] float level() const { return (*this)[Node::bed] + (*this)[Node::held]; }
  /// Of its surface, with the weight of what floats on that.
  [[nodiscard]] float head() const { return level() + (*this)[Node::load]; }
  [[nodiscard]] float room() const { return (*this)[Node::roof] - level() - (*this)[Node::falling]; }
  [[nodiscard]] bool is_full() const { return level() == (*this)[Node::roof] && (*this)[Node::held] > 0; }
  /// Whether no heavier liquid lies between this one and its floor.
  [[nodiscard]] bool is_on_floor() const { return (*this)[Node::bed] == static_cast<float>(run().bottom * full_level); }
};

/// Liquid no deeper than this is not set moving, though it goes on if it is. Else its last drops would take for ever.
inline float film_of(const Hydraulics& liquid) { return 1.5F * liquid.cling; }

/// An order that depends on the cells alone.
bool comes_before(RunRef a, RunRef b);

/// A link, as the run at one end sees it.
struct LinkRef {
  LinkPlanes* links;
  int index;
  RunRef other;
  float sign;  ///< 1 if what is positive comes in.
  bool is_hatch;

  [[nodiscard]] float& operator[](Link::Field field) const { return (*links)[field][index]; }
  [[nodiscard]] float inflow() const { return sign * (*this)[Link::move]; }
};

struct Tile {
  ColumnPos pos;

  Layout layout;  ///< Empty until the cells are first read.
  CellsByHeight hatch_map;
  Extents extents;
  Planes<Node::fields> nodes;
  std::vector<Seal> seals;
  bool has_seals = false;          ///< Or may have.
  std::array<LinkPlanes, 2> rows;  ///< The links east and south of the top runs. Empty until something moves.
  LinkSet inner, hatches;
  std::array<Seam, 2> seams;
  RowMask timed;  ///< At least the rows of the runs whose timer is not 0.

  /// Restored, and waiting for the cells to be read.
  std::vector<RunRecord> carried_runs;
  std::vector<LinkRecord> carried_links;

  // For the sheet.
  std::array<Tile*, sides.size()> beside{};  ///< Good only once it has been surrounded.
  std::uint64_t layout_number = 0, surrounded_in = 0, used_in = 0;
  Staleness stale{RowMask::all(), {}, true, {INT32_MIN / 2, INT32_MAX / 2}};

  std::vector<std::uint64_t> marks;  ///< By run, for searches.

  [[nodiscard]] int size() const { return static_cast<int>(layout.runs.size()); }
  [[nodiscard]] bool is_pending() const { return timed.bits != 0; }
  /// At least the runs under these top ones.
  [[nodiscard]] Lanes lower_lanes(Lanes top_runs) const {
    return whole_lanes(layout.lower[top_runs.first], layout.lower[top_runs.beyond]);
  }
  /// At least those links of a set from this tile to `high` that have an end in these rows of the one or the other.
  /// Given the rows that are `timed`, no others have state.
  [[nodiscard]] LinkRange links_in(const LinkSet& set, RowMask own_rows, const Tile& high, RowMask high_rows) const;
  /// The same for those that have a timer at an end in this tile, given the tiles that `for_each_set` does.
  [[nodiscard]] LinkRange timed_links(const LinkSet& set, const Tile& low, const Tile& high) const {
    return low.links_in(set, &low == this ? timed : RowMask{}, high, &high == this ? timed : RowMask{});
  }
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] Opening row_opening(int spot, int axis) const;
  /// Fields that are all zero may share their memory with other tiles, and must not be written.
  DenseTile dense();

  void refresh_hatches(const Tick& tick);
  /// Has the runs of these rows looked at again.
  void uncheck(RowMask which);
  void wake(int run, float timer);
  void set_seal(int run, Seal seal) {
    seals[run] = seal;
    has_seals = true;
  }
  void prepare_to_move();
  /// Before it or a tile beside it fills in their ends.
  void prepare_seams();
  /// Its links, or those of a seam at its side, have changed.
  void forget_links() { first_listed_.clear(); }

  /// Calls `visit(set, low tile, high tile)` for each set that has links to its runs. It must be surrounded.
  template <class Visit>
  void for_each_set(Visit visit) {
    visit(inner, *this, *this);
    visit(hatches, *this, *this);
    for (std::size_t axis = 0; axis < seams.size(); ++axis) {
      if (Tile* next = beside[axis]) visit(seams[axis], *this, *next);
      if (Tile* last = beside[opposite(axis)]; last != nullptr && last != this) visit(last->seams[axis], *last, *this);
    }
  }

  /// Calls `visit(LinkRef)`. It must be surrounded. The first call makes an index, so in a parallel loop
  /// only one task may call it for a tile.
  template <class Visit>
  void for_each_link(int run, Visit visit) {
    if (run < layer_cells) for_each_row_link(run, visit);
    if (first_listed_.empty()) index_links();
    for (int at = first_listed_[run]; at >= 0; at = listed_[at].next) visit(listed_[at].link);
  }
  template <class Visit>
  void for_each_row_link(int spot, Visit visit) {
    const auto look = [&](int axis, int index, int other, float sign) {
      const Run &a = layout.runs[spot], &b = layout.runs[other];
      if (std::max(a.bottom, b.bottom) < std::min(a.top, b.top))
        visit(LinkRef{&rows[axis], index, {this, other}, sign, false});
    };
    if (within_chunk(spot) < chunk_last) look(0, spot, spot + 1, -1);
    if (spot < layer_cells - chunk_edge) look(1, spot, spot + chunk_edge, -1);
    if (within_chunk(spot) > 0) look(0, spot - 1, spot - 1, 1);
    if (spot >= chunk_edge) look(1, spot - chunk_edge, spot - chunk_edge, 1);
  }

  /// Calls `visit` with each RunRecord and LinkRecord of its state, in no particular order.
  template <class Visit>
  void for_each_record(Visit visit) const;
  /// The same without those of the top runs and their rows.
  template <class Visit>
  void for_each_listed_record(Visit visit) const;
  /// At least those at which the top run, or a link of the rows, has state.
  [[nodiscard]] Lanes spots_with_state() const;
  [[nodiscard]] RunRecord record_of_run(int run) const;

 private:
  struct Listed {
    LinkRef link;
    int next;
  };

  void index_links();

  std::vector<int> first_listed_;
  std::vector<Listed> listed_;
};

inline float& RunRef::operator[](Node::Field field) const { return tile->nodes[field][index]; }
inline const Run& RunRef::run() const { return tile->layout.runs[index]; }

inline bool has_other_liquid(RunRef run) {
  return !is_beyond(run.index) &&
         run[Node::roof] - run[Node::bed] != static_cast<float>((run.run().top - run.run().bottom) * full_level);
}

/// The rows from the first of these to the last.
inline Lanes lanes_of(RowMask rows) {
  if (rows.bits == 0) return {};
  return {std::countr_zero(rows.bits) * chunk_edge, (chunk_edge - std::countl_zero(rows.bits)) * chunk_edge};
}
inline RowMask with_next_rows(RowMask rows) { return {rows.bits | rows.bits << 1 | rows.bits >> 1}; }
/// The links along an axis that have both ends among these runs.
inline Lanes links_among(Lanes runs, int axis) {
  return {runs.first, std::max(runs.first, runs.beyond - axis * chunk_edge)};
}
inline constexpr std::array row_offsets{1, chunk_edge};

inline LinkRange Tile::links_in(const LinkSet& set, RowMask own_rows, const Tile& high, RowMask high_rows) const {
  if (&set == &inner) return set.range_at(lanes_of(with_next_rows(own_rows)));
  if (&set != &seams[1]) return set.range_at(lanes_of(own_rows |= high_rows));
  const bool is_reached =
      ((own_rows.bits & bit(layout.area.high.z)) | (high_rows.bits & bit(high.layout.area.low.z))) != 0;
  return {0, is_reached ? set.size() : 0};
}

inline Opening Tile::row_opening(int spot, int axis) const {
  const Run &a = layout.runs[spot], &b = layout.runs[spot + row_offsets[axis]];
  return {a.spot, static_cast<std::uint8_t>(axis), std::max(a.bottom, b.bottom), std::min(a.top, b.top)};
}

inline RunRecord Tile::record_of_run(int run) const {
  const Run& place = layout.runs[run];
  return RunRecord::of(place.spot, place.bottom, nodes[Node::timer][run], seals[run], nodes[Node::pressure][run]);
}

inline Lanes Tile::spots_with_state() const { return size() == 0 ? Lanes{} : lanes_of(with_next_rows(timed)); }

template <class Visit>
[[gnu::flatten]] void Tile::for_each_listed_record(Visit visit) const {
  for (const RunRecord& record : carried_runs) visit(record);
  for (const LinkRecord& record : carried_links) visit(record);
  for (int run = layer_cells; run < size() && is_pending(); ++run) {
    if (nodes[Node::timer][run] > 0) visit(record_of_run(run));
  }
  for (const LinkSet* set : std::array<const LinkSet*, 4>{&inner, &hatches, &seams[0], &seams[1]})
    set->for_each_record(visit);
}

template <class Visit>
[[gnu::flatten]] void Tile::for_each_record(Visit visit) const {
  const Lanes spots = spots_with_state();
  for (int run = spots.first; run < spots.beyond; ++run) {
    if (nodes[Node::timer][run] > 0) visit(record_of_run(run));
  }
  for_each_listed_record(visit);
  for (int axis = 0; axis < 2 && !rows[axis].empty(); ++axis) {
    for (int spot = spots.first; spot < spots.beyond; ++spot) {
      if (has_state(rows[axis], spot)) visit(record_of(rows[axis], spot, row_opening(spot, axis)));
    }
  }
}

/// What a kernel finds.
class Found {
 public:
  std::uint32_t* words(Lanes lanes) {
    lanes_ = lanes;
    words_.resize(std::max<std::size_t>(words_.size(), chunk_index(lanes.beyond)));
    return words_.data();
  }
  template <class Visit>
  void for_each(Visit visit) const {
    for (int at = lanes_.first; at < lanes_.beyond; at += chunk_edge)
      for_each_bit(words_[chunk_index(at)], [&](int lane) { visit(at + lane); });
  }
  [[nodiscard]] std::uint32_t row(int z) const { return words_[z]; }

 private:
  std::vector<std::uint32_t> words_;
  Lanes lanes_;
};

}  // namespace cairn::sim::hydro
