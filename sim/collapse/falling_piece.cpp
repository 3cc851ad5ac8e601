// A piece is a list of upright runs. In each tick, the runs at each spot are merged into shafts, with the loose matter
// between them and the powder that they push. The piece moves by the least clearance under any shaft, and swaps the
// fluid under each shaft to its top, so nothing is lost. When a shaft has no clearance, the piece lands: its blocks are
// fixed again, some shatter by the height of the drop, and its weight is shared among what it hit, as impacts for one
// tick.
#include "sim/collapse/falling_piece.hpp"

#include <numeric>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "sim/collapse/splash.hpp"

namespace cairn::sim {
namespace {

constexpr int steps_per_cell = 16;
constexpr int starting_speed = steps_per_cell / 2;
constexpr int top_speed = 4 * steps_per_cell;
constexpr std::size_t run_batch = 1024;

/// A landing presses with the piece's weight again for each this many cells of drop, up to `hardest_drop`.
constexpr int drop_per_weight = 4;
constexpr int hardest_drop = 32;
/// Blocks away from the point of impact survive this many times their material's drop.
constexpr int inner_drop_factor = 4;

CellPos bottom_of(const Run& run) { return run.bottom; }

constexpr auto order = [](const Run& r) { return std::tuple(column_of(r.bottom), r.bottom.z, r.bottom.x, r.bottom.y); };

template <class Change>
void change_cells(const Tick& tick, const std::vector<Run>& runs, Change change) {
  write_by_column(tick.world, tick.workers, std::span(runs), bottom_of, [&](Column& column, const Run& run) {
    const int spot = spot_of(run.bottom.x, run.bottom.z);
    for (int y = run.bottom.y; y <= run.top(); ++y) {
      column.set(spot, y, change(column.at(spot, y), CellPos{run.bottom.x, y, run.bottom.z}));
    }
  });
}

Fixed weight_of(const Tick& tick, std::span<const Run> runs) {
  const auto sums = tick.workers.gather_batches<Fixed>(runs, run_batch, [&](auto batch, std::vector<Fixed>& out) {
    WorldReader cells(tick.world);
    Fixed sum = 0;
    for (const Run& run : batch) {
      for (CellPos pos = run.bottom; pos.y <= run.top(); ++pos.y)
        sum += tick.world.materials()[cells.material(pos)].weight;
    }
    out.push_back(sum);
  });
  return std::accumulate(sums.begin(), sums.end(), Fixed{0});
}

}  // namespace

/// All that moves down together at one spot: runs, the loose matter between them, and the powder they push.
struct FallingPiece::Shaft {
  Run cells;
  int lowest_solid;
  int clearance;  ///< The fluid cells below it, up to the look-ahead.
};

FallingPiece::FallingPiece(State state, const Box& bounds)
    : runs_(std::move(state.runs)), speed_(state.speed), progress_(state.progress), drop_(state.drop) {
  const auto fits = [&](const Run& run) {
    return bounds.contains(run.bottom) && run.length > 0 && run.length <= bounds.high.y - run.bottom.y + 1;
  };
  if (runs_.empty() || !std::ranges::all_of(runs_, fits) || !std::ranges::is_sorted(runs_, {}, order) ||
      !Box{{}, {top_speed, steps_per_cell, 4 * tallest_world}}.contains(CellPos{speed_, progress_, drop_})) {
    throw std::invalid_argument("a falling piece is outside the world or out of range");
  }
}

FallingPiece::FallingPiece(const Tick& tick, std::vector<Run> runs, int head_start)
    : runs_(std::move(runs)), speed_(std::min(starting_speed + head_start, top_speed)), drop_(head_start) {
  if (!std::ranges::is_sorted(runs_, {}, order)) std::ranges::sort(runs_, {}, order);
  change_cells(tick, runs_, [](Cell cell, CellPos) {
    cell.state = BlockState::falling;
    return cell;
  });
}

void FallingPiece::trim(const Tick& tick) {
  // There may be no column, in a world whose damaged chunks were dropped.
  const auto is_falling = [](const Column* column, const Run& run, int y) {
    const int spot = spot_of(run.bottom.x, run.bottom.z);
    return column != nullptr && Cell::unpack(column->material(spot, y), column->layer(level_plane, y)[spot]).falling();
  };
  const auto broken = tick.workers.gather_batches<Run*>(std::span(runs_), run_batch, [&](auto batch, auto& found) {
    WorldReader cells(tick.world);
    for (Run& run : batch) {
      const Column* column = cells.column(column_of(run.bottom));
      int y = run.bottom.y;
      while (y <= run.top() && is_falling(column, run, y)) ++y;
      if (y <= run.top()) found.push_back(&run);
    }
  });
  if (broken.empty()) return;

  std::vector<Run> kept;
  kept.reserve(runs_.size());
  Run* next = runs_.data();
  for (Run* run : broken) {
    kept.insert(kept.end(), std::exchange(next, run + 1), run);
    const Column* column = tick.world.find_column(column_of(run->bottom));
    bool continues = false;
    for (CellPos pos = run->bottom; pos.y <= run->top(); ++pos.y) {
      const bool falling = is_falling(column, *run, pos.y);
      if (falling && !continues) kept.push_back({pos, 0});
      if (falling) ++kept.back().length;
      continues = falling;
    }
  }
  kept.insert(kept.end(), next, runs_.data() + runs_.size());
  runs_ = std::move(kept);
}

std::vector<FallingPiece::Shaft> FallingPiece::shafts(const Tick& tick, int look_ahead) const {
  const Materials& materials = tick.world.materials();
  const auto same_spot = [](const Run& a, const Run& b) {
    return a.bottom.x == b.bottom.x && a.bottom.z == b.bottom.z;
  };
  return tick.workers.gather_batches<Shaft>(std::span(runs_), run_batch, [&](auto batch, std::vector<Shaft>& found) {
    WorldReader cells(tick.world);
    const auto joins_previous = [&](const Run* run) {
      if (run == runs_.data() || run == runs_.data() + runs_.size() || !same_spot(run[-1], *run)) return false;
      const Column& column = *cells.column(column_of(run->bottom));
      const int spot = spot_of(run->bottom.x, run->bottom.z);
      int y = run->bottom.y - 1;
      while (y > run[-1].top() && !is_solid(column.material(spot, y))) --y;
      return y == run[-1].top();
    };
    const Run* last = runs_.data();
    for (const Run& run : batch) {
      if (found.empty() ? joins_previous(&run) : &run <= last) continue;
      last = &run;
      while (joins_previous(last + 1)) ++last;
      CellPos bottom = run.bottom;
      while (materials.is_powder(cells.material(bottom - up))) --bottom.y;
      int clearance = 0;
      while (clearance < look_ahead && materials.is_fluid(cells.material(bottom - CellPos{0, clearance + 1, 0}))) {
        ++clearance;
      }
      found.push_back({{bottom, last->top() - bottom.y + 1}, run.bottom.y, clearance});
    }
  });
}

void FallingPiece::lower(const Tick& tick, const std::vector<Shaft>& shafts, int by) {
  const auto pos_of = [](const Shaft& shaft) { return shaft.cells.bottom; };
  std::vector<std::uint8_t> met_liquid(shafts.size());
  write_by_column(tick.world, tick.workers, std::span(shafts), pos_of, [&](Column& column, const Shaft& shaft) {
    const Run& run = shaft.cells;
    const int spot = spot_of(run.bottom.x, run.bottom.z);
    std::array<Cell, top_speed / steps_per_cell + 1> displaced;
    for (int i = 0; i < by; ++i) {
      displaced.at(i) = column.at(spot, run.bottom.y - by + i);
      if (tick.world.materials().is_liquid(displaced.at(i).material)) met_liquid[&shaft - shafts.data()] = 1;
    }
    for (int y = run.bottom.y; y <= run.top(); ++y) {
      if (column.material(spot, y) == air && column.material(spot, y - by) == air) continue;
      if (!column.are_alike(spot, y, y - by)) column.shift(spot, y - by, column.at(spot, y));
    }
    for (int i = 0; i < by; ++i) column.shift(spot, run.top() - by + 1 + i, displaced.at(i));
  });
  tick.workers.visit_all(runs_, 8 * run_batch, [&](Run& run) { run.bottom.y -= by; });
  drop_ += by;

  Splash splash(tick);
  for (const Shaft& shaft : shafts) {
    if (met_liquid[&shaft - shafts.data()] == 0) continue;
    const auto [x, y, z] = shaft.cells.bottom;
    for (int i = 1; i <= by; ++i) splash.push_aside({x, y - i, z}, {x, shaft.cells.top() + 1 - i, z});
  }
  if (2 * splash.cells_met() >= shafts.size()) {
    speed_ = starting_speed;
    drop_ = 0;
  }
}

bool FallingPiece::fall(const Tick& tick, const PowerFields& power, Impacts& impacts) {
  if (runs_.empty()) return false;
  speed_ = std::min(speed_ + 1, top_speed);
  progress_ += speed_;
  int distance = progress_ / steps_per_cell;
  progress_ %= steps_per_cell;
  // It looks down even in a tick in which it does not move, so that two interlocked pieces land together.
  while (true) {
    const std::vector<Shaft> moving = shafts(tick, distance + 1);
    const int room = std::ranges::min(moving, {}, &Shaft::clearance).clearance;
    if (room == 0) {
      land(tick, moving, power, impacts);
      return false;
    }
    if (distance > 0) lower(tick, moving, std::min(room, distance));
    if (room > distance) return true;
    distance -= room;
  }
}

void FallingPiece::land(const Tick& tick, const std::vector<Shaft>& shafts, const PowerFields& power,
                        Impacts& impacts) {
  const Materials& materials = tick.world.materials();
  struct Contact {
    CellPos hit;
    MaterialId struck;
    bool is_cushioned;  ///< By powder.
  };
  const auto contacts =
      tick.workers.gather_batches<Contact>(std::span(shafts), run_batch, [&](auto batch, auto& found) {
        WorldReader cells(tick.world);
        for (const Shaft& shaft : batch) {
          const CellPos hit = shaft.cells.bottom - up;
          if (shaft.clearance == 0 && !cells.at(hit).falling())
            found.push_back({hit, cells.material(hit), shaft.lowest_solid != shaft.cells.bottom.y});
        }
      });
  // Catching up with another piece is no landing: it comes loose again in the next tick.
  const int drop = contacts.empty() ? 0 : drop_;
  if (!contacts.empty()) tick.report(event(Event::Kind::landed));
  const auto shatters = [&](Cell cell, CellPos pos, int factor) {
    return is_solid(cell.material) && !materials[cell.material].anchor &&
           drop > factor * materials[cell.material].drop && !power.protects(pos);
  };

  const Fixed weight = weight_of(tick, runs_);
  change_cells(tick, runs_, [&](Cell cell, CellPos pos) {
    cell.state = BlockState::fixed;
    return shatters(cell, pos, inner_drop_factor) ? materials.broken(cell) : cell;
  });
  for (const Contact& contact : contacts) {
    if (drop <= 1 || contact.struck == outside || materials[contact.struck].anchor) continue;
    impacts[contact.hit] += weight * std::min(drop, hardest_drop) / drop_per_weight / std::ssize(contacts);
  }
  const auto shatter = [&](Column& column, const Contact& contact) {
    const int spot = spot_of(contact.hit.x, contact.hit.z);
    for (const CellPos pos : {contact.hit, contact.hit + up}) {
      if (contact.is_cushioned || !tick.world.bounds().contains(pos)) continue;
      if (const Cell cell = column.at(spot, pos.y); shatters(cell, pos, 1))
        column.set(spot, pos.y, materials.broken(cell));
    }
  };
  write_by_column(
      tick.world, tick.workers, std::span(contacts), [](const Contact& each) { return each.hit; }, shatter);
}

Event FallingPiece::event(Event::Kind kind) const {
  Event event{kind, box_around(runs_), 0, kind == Event::Kind::landed ? drop_ : 0};
  for (const Run& run : runs_) event.blocks += run.length;
  return event;
}

std::uint64_t FallingPiece::hash() const {
  std::uint64_t hash = combine(0, CellPos{speed_, progress_, drop_});
  for (const Run& run : runs_) hash = combine(combine(hash, run.bottom), run.length);
  return hash;
}

}  // namespace cairn::sim
