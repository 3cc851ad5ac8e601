// The last stage of a tile's step, in which the units that its links move reach the cells.
#include "sim/liquids/cells/pouring.hpp"
#include "sim/liquids/graph/survey.hpp"
#include "sim/liquids/motion/tile_step.hpp"

namespace cairn::sim::hydro {
namespace {

/// Conduction evens out less than a degree.
bool look_alike(Cell a, Cell b) {
  return a.variant == b.variant && a.burn == b.burn && std::abs(a.heat - b.heat) < heat_per_degree;
}

/// All that comes into a run at its surface.
struct Intake {
  void add(int more, Cell from, Cell own) {
    units += more;
    heat += std::int64_t{more} * from.heat;
    differs |= !look_alike(from, own);
    if (more > most) std::tie(most, look) = std::pair(more, from);
  }

  int units = 0, most = 0;
  std::int64_t heat = 0;
  Cell look;  ///< Of the largest part.
  bool differs = false;
};

}  // namespace

void TileStep::note_looks() {
  const World& world = tick_.world;
  const Column* column = world.find_column(tile_.pos);
  const int floor = world.bounds().low.y;
  bool is_plain = world.materials()[liquid_.liquid].heat == 0;
  for (int height = tile_.extents.lowest_liquid;
       is_plain && tile_.extents.is_laden && height <= tile_.extents.highest_liquid; ++height)
    is_plain = is_plain_layer(*column, floor + height);
  if (is_plain) return;
  looks_.assign(tile_.size(), world.materials().cell(liquid_.liquid));
  for (const Lanes lanes : runs()) {
    for (int index = lanes.first; index < std::min(lanes.beyond, tile_.size()); ++index) {
      const RunRef run{&tile_, index};
      if (run[Node::held] == 0 || is_beyond(index)) continue;
      // Part-full cells under it may have left its top a little higher than its level.
      const int guess = (static_cast<int>(run.level()) - 1) / full_level;
      for (int height = guess; height < std::min<int>(guess + 3, run.run().top); ++height) {
        const Cell cell = column->at(run.run().spot, floor + height);
        if (cell.material != liquid_.liquid) continue;
        looks_[index] = cell;
        break;
      }
    }
  }
}

void TileStep::pour_drops(Shaft& shaft, const std::function<Cell(RunRef)>& look_of) {
  const int floor = tick_.world.bounds().low.y;
  for (const auto& [index, side, link, first] : drops_) {
    const RunRef run{&tile_, index};
    const auto units = static_cast<int>(link.inflow());
    if (units == 0) continue;
    const float speed = std::abs(link[Link::speed]);
    // It fills the height of the opening evenly.
    const int area = link.is_hatch ? full_level : std::max(1, static_cast<int>(link[Link::area]));
    shaft.open(run);
    for (int height = first, below = 0, given = 0; given < units; ++height) {
      below = std::min(below + full_level, area);
      const int share = static_cast<int>(std::int64_t{units} * below / area) - given;
      given += share;
      shaft.drop(height, share, look_of(link.other));
      if (link.is_hatch || speed < liquid_.jet_speed || share == 0) continue;
      throws.push_back({cell_at(tile_.pos, run.run().spot, floor + height), std::min<int>(share, full_level),
                        static_cast<int>(opposite(side)), speed});
    }
    shaft.close();
  }
}

void TileStep::pour(Column& column, const std::function<const TileStep*(const Tile*)>& step_of) {
  Pouring pouring(tick_, column, tile_, liquid_.liquid, displaced);
  Shaft& shaft = pouring.shaft();
  float* gains = tile_.nodes[Node::gain];
  const Cell fresh = tick_.world.materials().cell(liquid_.liquid);
  const auto look_of = [&](RunRef run) {
    const std::vector<Cell>& looks = run.tile == &tile_ ? looks_ : step_of(run.tile)->looks_;
    return looks.empty() ? fresh : looks[run.index];
  };
  const auto stir = [&](int run) {
    has_moved = true;
    if (tile_.nodes[Node::timer][run] <= 0) tile_.nodes[Node::timer][run] = 1;
  };
  for (const Drop& drop : drops_) gains[drop.run] -= drop.link.inflow();

  const auto is_laden = [&](const Tile* tile) {
    return tile != nullptr && step_of(tile) != nullptr && !step_of(tile)->looks_.empty();
  };
  if (!looks_.empty() || std::ranges::any_of(tile_.beside, is_laden)) {
    // Liquid that flows through a run changes its heat, even if it stays as deep.
    thread_local std::vector<Intake> intakes;
    intakes.assign(tile_.size(), {});
    const auto take_in = [&](int run, const LinkRef& link) {
      const auto units = static_cast<int>(link.inflow());
      if (units > 0) intakes[run].add(units, look_of(link.other), look_of({&tile_, run}));
    };
    for (int run = top_runs_.first; run < top_runs_.beyond; ++run) {
      for (int axis = 0; axis < 2; ++axis) {
        const int offset = row_offsets[axis];
        const float* moves = tile_.rows[axis][Link::move];
        if (moves[run] < 0) take_in(run, {&tile_.rows[axis], run, {&tile_, run + offset}, -1, false});
        if (moves[run - offset] > 0) take_in(run, {&tile_.rows[axis], run - offset, {&tile_, run - offset}, 1, false});
      }
    }
    for_each_touch([&](const Touch& touch) { take_in(touch.run, touch.link); });
    for (const auto& [run, side, link, height] : drops_) {
      intakes[run].units -= static_cast<int>(link.inflow());
      intakes[run].heat -= static_cast<std::int64_t>(link.inflow()) * look_of(link.other).heat;
    }
    for (int index = 0; index < tile_.size(); ++index) {
      Intake& intake = intakes[index];
      if (!intake.differs || intake.units == 0 || is_beyond(index)) continue;
      const RunRef run{&tile_, index};
      intake.look.heat = static_cast<Heat>(intake.heat / intake.units);
      if (run[Node::sealed] != 0) intake.units = std::min(intake.units, static_cast<int>(run[Node::held]));
      shaft.open(run);
      shaft.take(intake.units - static_cast<int>(std::exchange(gains[index], 0.F)));
      shaft.add(intake.units, intake.look);
      shaft.close();
      stir(index);
    }
  }
  has_moved |= pouring.pour(top_runs_, lower_runs_);
  pour_drops(shaft, look_of);
  for (const Drop& drop : drops_) stir(drop.run);
  pouring.finish();
}

void TileStep::run_timers() {
  thread_local Found timed, calm;
  const DenseTile dense = tile_.dense();
  for_each_touch([&](const Touch& touch) {
    const auto& [run, side, may_drop, link, set] = touch;
    const float speed = link[Link::speed];
    if (std::abs(speed) > liquid_.calm_speed && std::abs(link[Link::flux]) > calm_flux)
      dense.runs[Node::timer][run] = is_beyond(run) ? 0 : Hydraulics::patience + 1;
    if (link.is_hatch && link.inflow() > 0 && speed > liquid_.jet_speed)
      nozzles.emplace_back(RunRef{&tile_, run}, link);
  });
  Footprint stirred;
  for (int z = 0; z < chunk_edge; ++z) {
    const auto& [east, south] = restless_;
    stirred.rows[z] = east.rows[z] | east.rows[z] << 1 | south.rows[z] | (z > 0 ? south.rows[z - 1] : 0);
  }
  tile_.timed = {};
  for (const Lanes lanes : runs()) {
    kernels_.doze(dense.runs, stirred, lanes, timed.words(lanes), calm.words(lanes));
    if (lanes.first >= layer_cells) {
      timed.for_each([&](int run) { tile_.timed.bits |= bit(chunk_index(tile_.layout.runs[run].spot)); });
    } else {
      for (int z = chunk_index(lanes.first); z < chunk_index(lanes.beyond); ++z)
        tile_.timed.bits |= timed.row(z) != 0 ? bit(z) : 0;
    }
    calm.for_each([&](int run) {
      if (dense.runs[Node::held][run] > 0) calmed.add(tile_.layout.runs[run].spot);
    });
  }
  if (!std::exchange(tile_.has_seals, false)) return;
  for (const Lanes lanes : runs()) {
    for (int index = lanes.first; index < std::min(lanes.beyond, tile_.size()); ++index) {
      if (tile_.seals[index] == Seal::none) continue;
      const RunRef run{&tile_, index};
      run[Node::sealed] = 0;
      if (run[Node::timer] <= 0 || !run.is_full()) tile_.seals[index] = Seal::none;
      tile_.has_seals |= tile_.seals[index] != Seal::none;
    }
  }
}

void TileStep::finish(Column& column, const std::function<const TileStep*(const Tile*)>& step_of) {
  const auto tally_crossing = [&](const Touch& touch) {
    if (is_beyond(touch.link.other.index))
      column.tally().add(liquid_.liquid, static_cast<std::int64_t>(touch.link.inflow()));
  };
  if (is_open_) for_each_touch(tally_crossing);
  pour(column, step_of);
  prefetch(tile_.nodes[Node::timer], top_runs_);
  for (LinkSet* set : std::array<LinkSet*, 4>{&tile_.inner, &tile_.hatches, &tile_.seams[0], &tile_.seams[1]}) {
    if (!set->entries.empty()) kernels_.settle(set->links.arrays(), set->stepping);
  }
  for (int axis = 0; axis < 2; ++axis) kernels_.settle(tile_.rows[axis].arrays(), links_among(top_runs_, axis));
  run_timers();
  // Here, where it is done in parallel.
  touches_ = std::vector<PackedTouch>();
  drops_ = std::vector<Drop>();
}

}  // namespace cairn::sim::hydro
