// A cell holds one liquid, so the merest film of another closes a low opening, and the links see a wall there. Such a
// PLUG gives way here, to a liquid that presses harder than it does:
//
// - If the run beyond has air, the liquid bubbles through, as oil does from a pipe under the sea.
// - If not, a cell of the plug goes to its own lowest outlet, and the liquid takes its place. That outlet may be
//   through another plug, so slugs of two liquids move along a pipe together.
//
// Full runs pass units on at once, so they are taken from an open surface and given to one. Each move leaves the two
// liquids with less energy, so they still come to rest.
#include "sim/liquids/system/plugs.hpp"

#include "sim/liquids/motion/pushes.hpp"

namespace cairn::sim::hydro {
namespace {

/// In units of head.
constexpr float least_push = 16;
/// Of the speed that the push would give with no loss.
constexpr float discharge = 0.6F;
/// The runs that one search, and all of a tick, may go through.
constexpr int most_searched = 1024, searched_per_tick = 16 * most_searched;
constexpr int most_slugs = 4;

bool is_roofed(const World& world, RunRef run) { return run.run().top < world.bounds().size().y; }

/// The gap in a part-full cell does not count, since the head under it says nothing of the pressure around it.
bool has_air(RunRef run) { return run.room() >= full_level; }
bool is_brimming(RunRef run) { return run[Node::held] > 0 && !has_air(run); }

float sill_to(RunRef run, const LinkRef& link) { return link.is_hatch ? run[Node::bed] : sill_of(run, link.other); }

/// Whether a run's liquid reaches the run at the link's other end.
bool is_open(RunRef run, const LinkRef& link) {
  if (link.is_hatch) return (link.sign > 0 || run.is_full()) && (link.sign < 0 ? link.other : run).is_on_floor();
  return std::min(top_of(run, link.other), run.level()) > sill_of(run, link.other);
}

/// A run with an open surface, that a liquid can be taken from.
struct Port {
  RunRef run;
  float head;
};

struct Move {
  Liquid* liquid;
  RunRef from, to;
  int units;
};

/// A way for some units to go. The first move is their own, and any others make room for them.
struct Way {
  float head;  ///< That it takes.
  std::vector<Move> moves;
};

/// The cell of an opening that another liquid has closed.
struct Plug {
  RunRef run;
  int height;

  [[nodiscard]] float floor() const { return static_cast<float>(height * full_level); }
};

class Forcing {
 public:
  Forcing(const Tick& tick, int ticks, const LiquidAccess& liquids)
      : tick_(tick), world_(tick.world), ticks_(ticks), liquids_(liquids) {}

  [[nodiscard]] bool has_time() const { return searched_ < searched_per_tick; }

  bool is_near(MaterialId id, ColumnPos column) {
    const auto [entry, is_new] = is_near_.try_emplace({id, column});
    if (is_new) entry->second = is_near_any(tick_, column, world_.bounds().low.y, world_.bounds().high.y, id, id);
    return entry->second;
  }

  /// Tries the openings of a roofed run: inward, and outward too where the other side has no turn of its own.
  void force_around(Liquid& liquid, CellPos floor) {
    const RunRef run = run_at(liquid, floor);
    std::vector<RunRef> beside;
    run.tile->for_each_link(run.index, [&](const LinkRef& link) {
      if (!link.is_hatch && !is_beyond(link.other.index)) beside.push_back(link.other);
    });
    for (const RunRef other : beside) {
      force(liquid, other, run);
      if (!is_roofed(world_, other)) force(liquid, run, other);
    }
  }

 private:
  RunRef run_at(Liquid& liquid, CellPos pos) {
    Tile& tile = liquid.sheet.open(column_of(pos));
    liquid.sheet.surround(tick_, &tile);
    return {&tile, tile.layout.run_at(spot_of(pos.x, pos.z), pos.y - world_.bounds().low.y)};
  }
  [[nodiscard]] float weight_of(MaterialId id) const {
    return static_cast<float>(to_double(world_.materials()[id].weight));
  }
  [[nodiscard]] Cell cell_in(RunRef run, int height) const {
    return world_.at(cell_at(run.tile->pos, run.run().spot, world_.bounds().low.y + height));
  }

  Shaft shaft_of(MaterialId id, RunRef run) {
    Shaft shaft(world_, world_.open_column(run.tile->pos), id, liquids_.displaced);
    shaft.open(run);
    return shaft;
  }

  /// Calls `visit(run, link)` for the links that lead out of a run, and of the brimming ones that are joined to it.
  template <class Visit>
  void search(Sheet& sheet, RunRef first, Visit visit) {
    const std::uint64_t mark = Sheet::mark_of(first) = sheet.next_mark();
    std::vector<RunRef> runs{first};
    for (std::size_t next = 0; next < std::min<std::size_t>(runs.size(), most_searched); ++next, ++searched_) {
      const RunRef run = runs[next];
      sheet.surround(tick_, run.tile);
      run.tile->for_each_link(run.index, [&](const LinkRef& link) {
        if (Sheet::mark_of(link.other) == mark) return;
        if (!sheet.liquid().has_pressure || !is_open(run, link) || !is_brimming(link.other)) return visit(run, link);
        Sheet::mark_of(link.other) = mark;
        runs.push_back(link.other);
      });
    }
  }

  std::optional<Port> find_giver(Sheet& sheet, RunRef from) {
    if (has_air(from)) return Port{from, from.head()};
    std::optional<Port> best;
    search(sheet, from, [&](RunRef run, const LinkRef& link) {
      const RunRef port = link.other;
      const bool can_give =
          has_air(port) && is_open(run, link) && port.level() > sill_to(run, link) && port[Node::held] >= least_push;
      if (can_give && (!best || port.head() > best->head)) best = {port, port.head()};
    });
    return best;
  }

  [[nodiscard]] std::optional<Plug> find_plug(const Hydraulics& liquid, RunRef from, RunRef to) const {
    if (is_beyond(to.index) || top_of(from, to) - sill_of(from, to) > liquid.cling) return std::nullopt;
    const int sill = std::max(from.run().bottom, to.run().bottom), top = std::min(from.run().top, to.run().top);
    // The cell that the liquid wets most.
    const Plug plug{to, std::clamp(static_cast<int>(from.level() - from[Node::held] / 2) / full_level, sill, top - 1)};
    const float wet = std::min(from.level(), plug.floor() + full_level) - std::max(from[Node::bed], plug.floor());
    const MaterialId id = cell_in(to, plug.height).material;
    if (wet < least_push || id == liquid.liquid || !world_.materials().is_liquid(id)) return std::nullopt;
    return plug;
  }

  /// The head that it takes to bubble into a run that has air.
  [[nodiscard]] float head_at(const Hydraulics& liquid, Plug plug) const {
    float weight = 0;
    for (int height = plug.height; height < plug.run.run().top; ++height) {
      const Cell cell = cell_in(plug.run, height);
      if (!world_.materials().is_liquid(cell.material)) break;
      weight += weight_of(cell.material) * static_cast<float>(cell.level) * (height == plug.height ? 0.5F : 1);
    }
    return std::max(plug.floor() + full_level / 2.F + weight / weight_of(liquid.liquid), plug.run.head());
  }

  /// The lowest way out for units that are taken from a run.
  std::optional<Way> find_outlet(Liquid& liquid, RunRef from, int units, int slugs) {
    const Hydraulics& own = liquid.sheet.liquid();
    std::optional<Way> best;
    const auto offer = [&](RunRef to, float head) {
      if (!best || head < best->head) best = {head, {{&liquid, from, to, units}}};
    };
    std::vector<Plug> plugs;
    search(liquid.sheet, from, [&](RunRef run, const LinkRef& link) {
      const RunRef to = link.other;
      if (is_open(run, link) && has_air(to)) return offer(to, std::max(to.head(), sill_to(run, link)));
      const std::optional<Plug> plug = link.is_hatch ? std::nullopt : find_plug(own, run, to);
      if (plug) has_air(to) ? offer(to, head_at(own, *plug)) : plugs.push_back(*plug);
    });
    for (auto plug = plugs.begin(); plug != plugs.end() && slugs < most_slugs && has_time(); ++plug) {
      std::optional<Way> way = find_way_past(liquid, from, *plug, units, slugs + 1);
      if (way && (!best || way->head < best->head)) best = std::move(way);
    }
    return best;
  }

  /// For units that take the place of a cell of a plug.
  std::optional<Way> find_way_past(Liquid& liquid, RunRef from, Plug plug, int units, int slugs) {
    const CellPos floor = floor_of(world_, plug.run);
    const MaterialId id = cell_in(plug.run, plug.height).material;
    // Not back through a slug that is being moved.
    if (std::ranges::count(passed_, floor) > 0) return std::nullopt;
    const RunRef run = run_at(liquids_.liquid_of(id), floor);
    if (run[Node::held] == 0 || run[Node::falling] > 0 || plug.run[Node::falling] > 0) return std::nullopt;
    const int ousted = shaft_of(id, run).top_cell().level;
    passed_.push_back(floor);
    std::optional<Way> way = find_outlet(liquids_.liquid_of(id), run, ousted, slugs);
    passed_.pop_back();
    if (!way) return way;
    const float heavier = weight_of(id) / weight_of(liquid.sheet.liquid().liquid);
    const float more = static_cast<float>(ousted) / static_cast<float>(units);
    // Wherever the opening is, the two trade places where they will lie on one another.
    const float swap = heavier > 1 ? run.level() - static_cast<float>(ousted) : run[Node::bed];
    way->head = std::max(swap + std::max(way->head - swap, 0.F) * heavier * more, plug.floor());
    way->moves.insert(way->moves.begin(), {&liquid, from, plug.run, units});
    return way;
  }

  /// Adds units to a run or takes them from it, and returns what its top was like.
  Cell change(Liquid& liquid, RunRef run, int units, Cell like = {}) {
    const MaterialId id = liquid.sheet.liquid().liquid;
    liquid.sheet.surround(tick_, run.tile);
    if (is_beyond(run.index)) {
      world_.open_column(run.tile->pos).tally().add(id, -units);
      return world_.materials().cell(id);
    }
    Shaft shaft = shaft_of(id, run);
    const Cell top = shaft.top_cell();
    units < 0 ? shaft.take(-units) : shaft.add(units, like);
    shaft.close();
    run.tile->wake(run.index, Hydraulics::patience);
    liquids_.tell_others(liquid, run.tile->pos);
    return top;
  }

  /// The cells that go through an opening under a push, in the ticks that this stands for.
  [[nodiscard]] float cells_passed(const Hydraulics& liquid, float push) const {
    const auto viscosity = static_cast<float>(world_.materials().spec(liquid.liquid).viscosity);
    return std::min(discharge * std::sqrt(2 * liquid.pull * push) * static_cast<float>(ticks_) / viscosity, 1.F);
  }

  /// All is taken before any is added, since that makes the room.
  void make(std::span<const Move> moves) {
    std::vector<Cell> looks;
    looks.reserve(moves.size());
    for (const Move& move : moves) looks.push_back(change(*move.liquid, move.from, -move.units));
    for (std::size_t i = 0; i < moves.size(); ++i) change(*moves[i].liquid, moves[i].to, moves[i].units, looks[i]);
  }

  /// Two moves that share a run might each count on its room, or on its units.
  [[nodiscard]] bool are_apart(std::span<const Move> moves) const {
    std::set<CellPos> givers, takers;
    const auto is_new = [&](std::set<CellPos>& runs, RunRef run) {
      return is_beyond(run.index) || runs.insert(floor_of(world_, run)).second;
    };
    return std::ranges::all_of(moves,
                               [&](const Move& move) { return is_new(givers, move.from) && is_new(takers, move.to); });
  }

  void force(Liquid& liquid, RunRef from, RunRef to) {
    for (const RunRef run : {from, to}) liquid.sheet.surround(tick_, run.tile);
    const std::optional<Plug> plug = find_plug(liquid.sheet.liquid(), from, to);
    const std::optional<Port> giver = plug ? find_giver(liquid.sheet, from) : std::nullopt;
    if (!plug || !giver) return;
    passed_.assign(1, floor_of(world_, from));
    const bool is_pushed = has_air(to) ? bubble(liquid, *giver, *plug) : oust(liquid, *giver, *plug);
    if (is_pushed) from.tile->wake(from.index, Hydraulics::patience);
  }

  bool bubble(Liquid& liquid, Port giver, Plug plug) {
    const Hydraulics& own = liquid.sheet.liquid();
    const float push = giver.head - head_at(own, plug);
    if (push < least_push) return false;
    const float most = std::min(push / 4, giver.run[Node::held]);
    const auto units = static_cast<int>(std::clamp(cells_passed(own, push) * full_level, 1.F, most));
    make(std::array{Move{&liquid, giver.run, plug.run, units}});
    return true;
  }

  bool oust(Liquid& liquid, Port giver, Plug plug) {
    const float units =
        std::floor(std::min({(giver.head - plug.floor()) / 3, giver.run[Node::held], float{full_level}}));
    const std::optional<Way> way =
        units >= least_push ? find_way_past(liquid, giver.run, plug, static_cast<int>(units), 1) : std::nullopt;
    // One surface falls by the units as the other rises, and if they passed each other they would swing for ever.
    if (!way || giver.head - way->head < 2 * units || !are_apart(way->moves)) return false;
    // Too little to fill the place of what it ousts would leave a bubble.
    if (way->moves[0].units < way->moves[1].units) return false;
    const auto odds = static_cast<Odds>(cells_passed(liquid.sheet.liquid(), giver.head - way->head) * certain);
    if (tick_.chance(Chance::Use::plug).at(floor_of(world_, plug.run)).passes(odds)) make(way->moves);
    return true;
  }

  const Tick& tick_;
  World& world_;
  int ticks_;
  const LiquidAccess& liquids_;
  std::map<std::pair<MaterialId, ColumnPos>, bool> is_near_;
  std::vector<CellPos> passed_;  ///< The floors of the runs that the way in hand goes through.
  int searched_ = 0;
};

}  // namespace

CellPos floor_of(const World& world, RunRef run) {
  return cell_at(run.tile->pos, run.run().spot, world.bounds().low.y + run.run().bottom);
}

std::vector<RunRef> find_contacts(const World& world, std::span<Tile* const> tiles, bool awake_only) {
  std::vector<RunRef> found;
  const auto has_layers = [](const Tile* tile) { return tile != nullptr && tile->extents.has_layers; };
  for (Tile* tile : tiles) {
    if (!has_layers(tile) && std::ranges::none_of(tile->beside, has_layers)) continue;
    for (int index = tile->extents.has_sky ? first_lower : 0; index < tile->size(); ++index) {
      const RunRef run{tile, index};
      if (is_beyond(index) || !is_roofed(world, run) || (run[Node::held] == 0 && !has_other_liquid(run))) continue;
      bool is_contact = false;
      tile->for_each_link(index, [&](const LinkRef& link) {
        const RunRef other = link.other;
        is_contact |=
            !link.is_hatch && (!awake_only || std::max(run[Node::timer], other[Node::timer]) > 0) &&
            ((run[Node::held] > 0 && has_other_liquid(other)) || (other[Node::held] > 0 && has_other_liquid(run)));
      });
      if (is_contact) found.push_back(run);
    }
  }
  return found;
}

void force_plugs(const Tick& tick, int ticks, std::vector<CellPos> floors, const LiquidAccess& liquids) {
  if (floors.empty()) return;
  std::ranges::sort(floors);
  floors.erase(std::unique(floors.begin(), floors.end()), floors.end());
  // If there is no time for all, others come first in the next tick.
  std::rotate(floors.begin(), floors.begin() + combine(tick.seed, tick.number) % floors.size(), floors.end());
  Forcing forcing(tick, ticks, liquids);
  for (auto floor = floors.begin(); floor != floors.end() && forcing.has_time(); ++floor) {
    for (const MaterialId id : tick.world.materials().ids()) {
      if (tick.world.materials().is_liquid(id) && forcing.is_near(id, column_of(*floor)))
        forcing.force_around(liquids.liquid_of(id), *floor);
    }
  }
}

}  // namespace cairn::sim::hydro
