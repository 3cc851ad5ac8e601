#pragma once

#include "sim/liquids/cells/shaft.hpp"

namespace cairn::sim::hydro {

/// Liquid that has left an opening fast enough to fly.
struct Throw {
  CellPos cell;
  int units;
  int side;  ///< Toward which it goes.
  float speed;
};

/// One step of one tile. Its stages are in order, and each needs the last to be done in all tiles. A stage writes only
/// to its own tile, and to its own end of a seam.
class TileStep {
 public:
  /// The tile must be surrounded.
  TileStep(const Tick& tick, const Hydraulics& liquid, Tile& tile);

  /// `next` is the step that this thread is likely to take after it, if any.
  void accelerate(const TileStep* next);
  void accelerate_seams();
  void plan_seams();
  /// Plans its other links, and cuts what leaves each run to what that holds.
  void limit_outflow();
  void sum_gains();
  /// Moves the liquid in the cells, and runs the timers. `step_of` finds the step of a tile beside it.
  void finish(Column& column, const std::function<const TileStep*(const Tile*)>& step_of);

  [[nodiscard]] Tile& tile() const { return tile_; }

  // From `sum_gains`.
  std::vector<RunRef> overfilled;

  // From `finish`.
  std::vector<Throw> throws;
  std::vector<std::pair<RunRef, LinkRef>> nozzles;  ///< Hatches that bring liquid up fast, and the runs over them.
  std::vector<DisplacedGas> displaced;
  Footprint calmed;
  bool has_moved = false;

 private:
  /// One end, in this tile, of a listed link that is live.
  struct Touch {
    int run;
    std::uint8_t side;
    bool may_drop;  ///< What comes through may have far to fall.
    LinkRef link;
    LinkSet* set;
  };
  /// As it is kept, since each stage has to fetch them all again.
  struct PackedTouch {
    int run, link, other;
    std::uint8_t side, set;
    bool may_drop, is_low;
  };
  /// A move that comes in well above the surface.
  struct Drop {
    int run, side;
    LinkRef link;
    int height;
  };

  void find_touches();
  template <class Visit>
  void for_each_touch(Visit visit) const {
    for (const auto [run, link, other, side, number, may_drop, is_low] : touches_) {
      const auto [set, far] = sets_[number];
      visit(Touch{run, side, may_drop, {&set->links, link, {far, other}, is_low ? -1.F : 1.F, side == upward}, set});
    }
  }
  void add_touches_to(const SumArrays& sums) const;
  void accelerate_hatches(const SumArrays& sums);
  void plan(LinkSet& set) const;
  void plan_rows();
  void note_looks();
  void pour(Column& column, const std::function<const TileStep*(const Tile*)>& step_of);
  void pour_drops(Shaft& shaft, const std::function<Cell(RunRef)>& look_of);
  void run_timers();
  [[nodiscard]] std::array<Lanes, 2> runs() const { return {top_runs_, lower_runs_}; }

  const Tick& tick_;
  const ShallowKernels& kernels_;
  const Hydraulics& liquid_;
  Tile& tile_;
  const bool had_rows_;  ///< If not, its thread makes them, and no other may look.
  RowMask rows_;
  Lanes top_runs_, lower_runs_;
  bool is_open_ = false;               ///< A live link crosses an open edge.
  std::array<Footprint, 2> restless_;  ///< The links of the rows that keep their runs awake.
  std::array<std::pair<LinkSet*, Tile*>, 2 + sides.size()> sets_{};  ///< Each with the tile at its far end.
  std::vector<PackedTouch> touches_;
  std::vector<Drop> drops_;
  std::vector<Cell> looks_;  ///< By run, its top cell of the liquid. Empty if none has a variant, burns or is warm.
};

}  // namespace cairn::sim::hydro
