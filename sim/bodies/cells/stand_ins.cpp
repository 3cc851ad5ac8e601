// A body in liquid, or with powder on it, puts a stand-in into the cell that holds each block's centre, and if it is
// askew, a filler into any other cell whose centre it holds. The other systems take those for walls. So a hull keeps
// water out until it is holed, and a raft burns, melts and is dug by the same rules as a house.
//
// They follow the body in whole cells. The liquid that they then displace goes to the cells that they leave, and the
// difference to or from the surface around. That makes the surface jump, which in a small pond would throw the body
// back for ever. So each time that they turn round, they are given more slack.
#include "sim/bodies/cells/stand_ins.hpp"

#include "sim/bodies/cells/hull.hpp"
#include "sim/bodies/cells/placer.hpp"

namespace cairn::sim::rigid {
namespace {

constexpr double squaring_tolerance = 0.3, usual_lag = 0.65, slack_per_turn = 0.15, most_slack = 8;
/// Sideways it is kept small and soon taken back, since there it shows.
constexpr double most_side_slack = 1.5, slack_per_side_step = 0.05;
/// Thinner liquid is not worth going round.
constexpr int least_level = 48;
constexpr std::size_t most_samples = 251, samples_per_find = 50;
/// To move the stand-ins of a larger body would take too long, for the sake of powder alone.
constexpr std::size_t largest_carrier = 1 << 15;

/// What falls holds nothing up, and fills nothing.
bool is_resting_liquid(WorldReader& cells, CellPos pos) {
  const Materials& materials = cells.world().materials();
  return materials.is_liquid(cells.material(pos)) && !materials.is_gas(cells.material(pos - up));
}

/// Whether `holds(centre)` is true of more than a few of a sample of its blocks.
template <class Holds>
bool holds_for_some(const Body& body, Holds holds) {
  const Blocks& blocks = body.shape->blocks;
  const std::size_t samples = std::min(blocks.size(), most_samples);
  const Frame frame = body.frame();
  for (std::size_t sample = 0, found = 0; sample < samples; ++sample) {
    if (holds(frame(centre_of(blocks[sample * blocks.size() / samples].pos()))) &&
        ++found * samples_per_find >= samples)
      return true;
  }
  return false;
}

/// Moves one body's stand-ins.
class Move {
 public:
  Move(World& world, Body& body)
      : world_(world),
        materials_(world.materials()),
        cells_(world),
        body_(body),
        old_(std::exchange(body.imprint.cells, {})),
        old_hull_(old_) {}

  void choose_cells() {
    // They move only when they must, since each move stirs the liquid.
    const bool stays = body_.imprint.is_put && !has_left_stand_ins(body_);
    const Frame frame = stays ? body_.imprint.frame : body_.squared_frame(squaring_tolerance), back = frame.inverse();
    note_turn(frame);
    travel_ = frame * body_.imprint.frame.inverse();
    body_.imprint.frame = frame;
    body_.imprint.is_put = true;
    const Box box = frame.box_of(body_.shape->box(), 0).clipped(world_.bounds());
    if (box.empty()) return;
    BitGrid taken(box);
    const auto take = [&](CellPos pos, std::int32_t block) {
      if (!box.contains(pos) || taken.has(pos)) return;
      taken.add(pos);
      body_.imprint.cells.push_back({pos, block});
    };
    for (std::int32_t index = 0; const BodyBlock& block : body_.shape->blocks) {
      // A grain would flow out of the body, so it stays in the shape alone.
      if (is_solid(block.material)) take(frame.cell_of(block.pos()), index);
      ++index;
    }
    box.for_each_cell([&](CellPos pos) {
      const CellPos own = back.cell_of(pos);
      if (!taken.has(pos) && body_.shape->filled.has(own) && is_solid(body_.shape->find(own)->material))
        take(pos, StandIn::filler);
    });
  }

  void run(bool was_there) {
    const Hull hull(body_.imprint.cells);
    Spill within(world_), without(world_, hull.hold);
    unload();
    for (const StandIn& each : old_) {
      if (each.block != StandIn::wanted && !hull.walls.has(each.cell)) write(each.cell, {});
    }
    BitGrid own(old_hull_.box());
    for (const StandIn& each : old_) {
      if (each.block != StandIn::wanted) own.add(each.cell);
    }
    for (StandIn& each : body_.imprint.cells)
      put(each, own.has(each.cell), old_hull_.hold.has(each.cell) ? within : without);
    hull.hold.for_each(hull.box(), [&](CellPos pos) {
      if (!was_there && !old_hull_.covers(pos) && materials_.is_liquid(cells_.material(pos))) {
        without.add(pos, cells_.at(pos));
        write(pos, {});
      }
      within.pour_into(pos);
    });
    within.hand_to(without);
    cells_.forget();
    reload();
    without.fill(wants(hull));
    // In a shaft, nothing else could get under it.
    for (const StandIn& each : old_) {
      if (!hull.covers(each.cell) && hull.walls.has(each.cell + up)) without.pour_into(each.cell);
    }
    give_way(without.finish());
  }

 private:
  void note_turn(const Frame& frame) {
    Imprint& imprint = body_.imprint;
    const Vec centre = as_vec(body_.shape->centre), moved = frame(centre) - imprint.frame(centre);
    for (std::uint8_t flag = 1; const int axis : {1, 0, 2}) {
      if (!old_.empty() && std::abs(moved[axis]) >= 0.5) {
        const bool turns = ((imprint.ways & flag) != 0) != (moved[axis] > 0);
        if (turns) imprint.ways ^= flag;
        const double most = axis == 1 ? most_slack : std::max(imprint.slack, most_side_slack);
        const double less = axis == 1 ? slack_per_turn : slack_per_side_step;
        imprint.slack = std::clamp(imprint.slack + (turns ? slack_per_turn : -less), 0.0, most);
      }
      flag <<= 1;
    }
  }

  void write(CellPos pos, Cell cell) {
    const bool is_new = cells_.column(column_of(pos)) == nullptr;
    world_.shift(pos, cell);
    if (is_new) cells_.forget();
  }

  void put(StandIn& each, bool was_own, Spill& spill) {
    const Shape& shape = *body_.shape;
    const Cell there = cells_.at(each.cell);
    if (!was_own && !materials_.is_fluid(there.material)) {
      each.block = StandIn::wanted;
      return;
    }
    const auto filled = [&] { return shape.find(body_.imprint.frame.inverse().cell_of(each.cell)); };
    Cell cell = each.block >= 0 ? shape.blocks[each.block].cell(BlockState::loose) : filled()->cell(BlockState::filler);
    if (cell.is_filler()) cell.burn = 0;
    if (!was_own) spill.add(each.cell, there);
    write(each.cell, cell);
  }

  /// Powder that lies on it goes along.
  void unload() {
    if (body_.imprint.cells.empty()) return;
    for (const StandIn& each : old_) {
      if (each.block == StandIn::wanted) continue;
      const CellPos step = travel_.cell_of(each.cell) - each.cell;
      for (CellPos pos = each.cell + up; materials_.is_powder(cells_.material(pos)); ++pos.y) {
        cargo_.push_back({pos + step, cells_.at(pos)});
        write(pos, {});
      }
    }
  }
  void reload() {
    if (cargo_.empty()) return;
    Placer placer(world_);
    for (const auto& [pos, grain] : cargo_) placer.place(centre_of(pos) + Vec(0, 0.25, 0), grain);
    placer.finish();
    cells_.forget();
  }

  /// The cells that it has left, as full as the liquid beside them.
  std::vector<PlacedCell> wants(const Hull& hull) {
    std::vector<PlacedCell> found;
    BitGrid left(old_hull_.box());
    for (const BitGrid* part : {&old_hull_.walls, &old_hull_.hold}) {
      part->for_each(part->box(), [&](CellPos pos) {
        if (!hull.covers(pos) && cells_.material(pos) == air) left.add(pos);
      });
    }
    const auto want = [&](CellPos pos, Cell like) {
      if (!left.has(pos)) return;
      left.remove(pos);
      found.push_back({pos, like});
    };
    BitGrid(left).for_each(left.box(), [&](CellPos pos) {
      if (materials_.is_liquid(cells_.material(pos + up)) && !hull.hold.has(pos + up))
        want(pos, cells_.at(pos + up).holding(full_level));
      for (const CellPos side : sides) {
        if (is_resting_liquid(cells_, pos + side) && !hull.hold.has(pos + side)) want(pos, cells_.at(pos + side));
      }
    });
    for (std::size_t next = 0; next < found.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
      const auto [pos, like] = found[next];
      for (const CellPos side : sides) want(pos + side, like);
      want(pos - up, like.holding(full_level));
    }
    return found;
  }

  /// In a tank that is full and sealed, the fluid keeps its cells.
  void give_way(const std::vector<PlacedCell>& homeless) {
    if (homeless.empty()) return;
    for (const auto& [pos, fluid] : homeless) {
      const Cell there = world_.at(pos);
      if (there.stands_in() || there.material == air) {
        world_.shift(pos, fluid);
      } else {
        world_.tally(pos, fluid.material, -fluid.level);
      }
    }
    std::erase_if(body_.imprint.cells, [&](const StandIn& each) {
      return each.block != StandIn::wanted && !world_.at(each.cell).stands_in();
    });
  }

  World& world_;
  const Materials& materials_;
  WorldReader cells_;
  Body& body_;
  std::vector<StandIn> old_;
  Hull old_hull_;
  Frame travel_;
  std::vector<PlacedCell> cargo_;
};

}  // namespace

bool touches_liquid(const World& world, const Body& body) {
  WorldReader cells(world);
  const auto is_wet = [&](CellPos pos) {
    return is_resting_liquid(cells, pos) && cells.matter(pos).level >= least_level;
  };
  return holds_for_some(body, [&](const Vec& centre) {
    const CellPos foot = cell_holding(centre - Vec(0, 0.45, 0));
    return is_wet(foot) || std::ranges::any_of(sides, [&](CellPos side) { return is_wet(foot + side); });
  });
}

bool carries_powder(const World& world, const Body& body) {
  WorldReader cells(world);
  // Rubble that is among tumbling lumps does not lie on them.
  return !body.has_landed && body.size() <= largest_carrier && holds_for_some(body, [&](const Vec& centre) {
    return world.materials().is_powder(cells.material(cell_holding(centre) + up));
  });
}

bool has_left_stand_ins(const Body& body) {
  const Vec lag = body.frame().distance_to(body.imprint.frame, body.shape->box());
  const double slack = body.imprint.slack;
  return std::max(lag.y - slack, std::max(lag.x, lag.z) - std::min(slack, most_side_slack)) > usual_lag;
}

void put_stand_ins(World& world, Body& body, bool was_there) {
  Move move(world, body);
  move.choose_cells();
  move.run(was_there);
}

void remove_stand_ins(World& world, Body& body) {
  if (std::exchange(body.imprint.is_put, false)) Move(world, body).run(true);
}

Damage read_stand_ins(const World& world, Body& body) {
  WorldReader cells(world);
  Damage damage;
  std::erase_if(body.imprint.cells, [&](const StandIn& each) {
    const Cell cell = cells.at(each.cell);
    if (each.block == StandIn::wanted) {
      damage.is_stale |= world.materials().is_fluid(cell.material);
      return false;
    }
    if (cell.state != (each.block >= 0 ? BlockState::loose : BlockState::filler)) {
      if (each.block >= 0) damage.lost.push_back(each.block);
      return damage.is_stale = true;
    }
    if (each.block < 0) return false;
    const BodyBlock& block = body.shape->blocks[each.block];
    if (block.burn != cell.burn || block.heat != cell.heat) body.shape->set_fire(each.block, cell.burn, cell.heat);
    return false;
  });
  return damage;
}

}  // namespace cairn::sim::rigid
