// Liquid falls asleep on slopes that are too slight to keep it moving, which over a wide lake add up to centimetres.
// Levelling takes those out. Every unit that it moves ends lower than it began, so it comes to an end.
#include "sim/liquids/motion/levelling.hpp"

#include <set>

#include "sim/liquids/cells/pouring.hpp"
#include "sim/liquids/motion/pushes.hpp"

namespace cairn::sim::hydro {
namespace {

struct Surface {
  RunRef run;
  int height;
  int entry = height;  ///< What it counts as, for taking a unit.
};

/// The first unit in a cell lifts a lighter liquid by all of that cell. So under one, the first few count as this much
/// higher, and a pond of whole cells ends as whole cells. It is less than the step that wakes a link.
constexpr int meniscus = 3, meniscus_units = 32;

void add_menisci(std::vector<Surface>& surfaces) {
  if (std::ranges::none_of(surfaces, [](const Surface& surface) { return surface.run[Node::load] > 0; })) return;
  for (auto& [run, height, entry] : surfaces) {
    const int units = static_cast<int>(run[Node::held]) % full_level;
    if (units > meniscus_units) continue;
    entry += meniscus;
    height += units > 0 ? meniscus : 0;
  }
}

bool is_calm(RunRef run) { return run[Node::timer] <= 1; }

bool joins_liquid(RunRef run, const LinkRef& link) {
  const RunRef other = link.other;
  if (!link.is_hatch) {
    // A slick has no edge to hold it, so it goes on over what it floats on.
    const bool is_slick = !run.is_on_floor() && !other.is_on_floor() && !is_beyond(other.index) && run[Node::held] > 0;
    const float sill = sill_of(run, other);
    return run.level() > sill && (other.level() > sill || (is_slick && top_of(run, other) > sill));
  }
  const auto [below, above] = link.sign < 0 ? std::pair(run, other) : std::pair(other, run);
  return below.is_full() && above[Node::held] > 0 && above.is_on_floor();
}

class Leveller {
 public:
  Leveller(const Tick& tick, Sheet& sheet) : tick_(tick), sheet_(sheet), first_mark_(sheet.next_mark()) {}

  void take_in(ColumnPos pos) {
    if (centres_.insert(pos).second)
      tick_.world.borders().for_each_near(pos, levelling_reach, [&](ColumnPos near) { reach_[near] = 1; });
  }

  void level_from(RunRef seed) {
    if (seed[Node::held] == 0 || !is_calm(seed) || Sheet::mark_of(seed) >= first_mark_ || !gather(seed)) return;
    sea_ ? level_with_sea() : level();
  }

  /// The runs that have been given a gain, in order of their tiles.
  std::vector<RunRef> take_moved() {
    std::ranges::stable_sort(moved_, {}, [](RunRef run) { return run.tile->pos; });
    return std::move(moved_);
  }

 private:
  /// Returns false if part of the body is not calm. It will be searched again when that is.
  bool gather(RunRef seed) {
    const std::uint64_t mark = Sheet::mark_of(seed) = sheet_.next_mark();
    body_.assign(1, seed);
    surfaces_.clear();
    sea_.reset();
    bool calm = true;
    for (std::size_t next = 0; calm && next < body_.size(); ++next) {
      const RunRef run = body_[next];
      sheet_.surround(tick_, run.tile);
      // A pipe is followed to its end, however far that is.
      if (is_sealed(sheet_.liquid(), run)) {
        take_in(run.tile->pos);
      } else {
        surfaces_.push_back({run, static_cast<int>(std::lround(run.head()))});
      }
      run.tile->for_each_link(run.index, [&](const LinkRef& link) {
        const RunRef other = link.other;
        std::uint64_t& seen = Sheet::mark_of(other);
        if (seen == mark || (other.tile != run.tile && reach_.find(other.tile->pos) == nullptr) ||
            !joins_liquid(run, link))
          return;
        if (is_beyond(other.index)) {
          calm &= sea_.value_or(static_cast<int>(other.head())) == static_cast<int>(other.head());
          sea_ = static_cast<int>(other.head());
          return;
        }
        calm &= is_calm(other) && seen < first_mark_;
        seen = mark;
        body_.push_back(other);
      });
    }
    return calm && !surfaces_.empty();
  }

  void give(RunRef run, float units) {
    run[Node::gain] = units;
    moved_.push_back(run);
  }

  void level_with_sea() {
    for (const auto& [run, height, entry] : surfaces_) {
      if (height == *sea_ || (height < *sea_ ? run.room() : run[Node::held]) == 0) continue;
      give(run, height < *sea_ ? 1 : -1);
      tick_.world.open_column(run.tile->pos).tally().add(sheet_.liquid().liquid, height < *sea_ ? 1 : -1);
    }
  }

  // Of those that are as low as one another, the nearest to the highest comes first, so a bucket stays where it fell.
  void level() {
    add_menisci(surfaces_);
    const Surface highest = std::ranges::minmax(surfaces_, {}, &Surface::height).max;
    const int lowest = std::ranges::min(surfaces_, {}, &Surface::entry).entry;
    if (highest.height - lowest < 2) return;
    const auto place_of = [](RunRef run) { return cell_at(run.tile->pos, run.run().spot, 0); };
    using Rank = std::tuple<int, std::int64_t, int>;
    std::vector<Rank> givers, takers;
    for (int i = 0; i < std::ssize(surfaces_); ++i) {
      const auto& [run, height, entry] = surfaces_[i];
      const CellPos way = place_of(run) - place_of(highest.run);
      const std::int64_t distance = std::int64_t{way.x} * way.x + std::int64_t{way.z} * way.z;
      if (height >= lowest + 2 && run[Node::held] > 0) givers.emplace_back(-height, distance, i);
      if (entry <= highest.height - 2 && run.room() > 0) takers.emplace_back(entry, distance, i);
    }
    const std::size_t most = std::min(givers.size(), takers.size());
    for (std::vector<Rank>* ranks : {&givers, &takers}) {
      std::ranges::nth_element(*ranks, ranks->begin() + most);
      std::sort(ranks->begin(), ranks->begin() + most);
    }
    for (std::size_t i = 0; i < most && -std::get<0>(givers[i]) - std::get<0>(takers[i]) >= 2; ++i) {
      give(surfaces_[std::get<2>(givers[i])].run, -1);
      give(surfaces_[std::get<2>(takers[i])].run, 1);
    }
  }

  const Tick& tick_;
  Sheet& sheet_;
  std::uint64_t first_mark_;
  std::set<ColumnPos> centres_;
  ColumnMap<char> reach_;
  std::vector<RunRef> body_, moved_;
  std::vector<Surface> surfaces_;
  std::optional<int> sea_;  ///< The head of an endless supply that the body touches.
};

}  // namespace

Unlevelled level_calm_bodies(const Tick& tick, Sheet& sheet, const Unlevelled& spots,
                             std::vector<DisplacedGas>& displaced) {
  Leveller leveller(tick, sheet);
  std::vector<Tile*> tiles;
  for (const auto& entry : spots) {
    leveller.take_in(entry.first);
    tiles.push_back(&sheet.open(entry.first));
  }
  sheet.surround(tick, tiles);
  for (Tile* tile : tiles) {
    spots.at(tile->pos).for_each_spot([&](int spot) {
      for (int number = 0; number < tile->layout.runs_in(spot); ++number)
        leveller.level_from({tile, tile->layout.run_in(spot, number)});
    });
  }

  Unlevelled moved;
  const std::vector<RunRef> runs = leveller.take_moved();
  for (auto run = runs.begin(); run != runs.end();) {
    Tile& tile = *run->tile;
    Footprint& changed = moved[tile.pos];
    for (; run != runs.end() && run->tile == &tile; ++run) changed.add(run->run().spot);
    Pouring pouring(tick, tick.world.open_column(tile.pos), tile, sheet.liquid().liquid, displaced);
    pouring.pour(lanes_of(changed.used_rows()), tile.lower_lanes({0, layer_cells}));
    pouring.finish();
    std::fill_n(tile.nodes[Node::gain], tile.size(), 0.F);
    tile.uncheck(changed.used_rows());
  }
  return moved;
}

}  // namespace cairn::sim::hydro
