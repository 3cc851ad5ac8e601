// A step has three parts. The bodies take in what has happened to their stand-ins. Then each island is moved, in
// parallel and without a write to the cells. Then all that came of that is written, island by island.
#include "sim/bodies/system/bodies.hpp"

#include "sim/bodies/system/outcome.hpp"
#include "sim/bodies/system/roster.hpp"

namespace cairn::sim::rigid {
namespace {

/// A larger island has all threads to itself.
constexpr std::size_t most_sharing_a_thread = 64;

/// With what a body that rests depends on.
Box watched_by(const Body& body) { return body.box(2 + body.imprint.slack); }

std::int64_t hash_surroundings(const World& world, const Body& body) {
  WorldReader cells(world);
  std::uint64_t sum = 0;
  watched_by(body).clipped(world.bounds()).for_each_cell([&](CellPos pos) {
    if (world.materials().is_gas(cells.material(pos))) return;
    const Cell cell = cells.matter(pos);
    sum += combine(cell.material << 8 | cell.level_or_state(), pos);
  });
  return static_cast<std::int64_t>(sum);
}

/// The cell by which it is in focus or not. That matters only if it has stand-ins, since liquid and powder wait too.
CellPos home_of(const World& world, const Body& body) { return world.bounds().clamp(cell_holding(body.position)); }

void bear(const Rider& rider, const Body& body, double gravity, Forces& forces) {
  const Vec force(0, -gravity * rider.weight / forces.heaviness, 0);
  forces.acceleration += force / body.shape->weight;
  forces.turning += body.inverse_inertia() * glm::cross(rider.point - body.position, force);
}

void move(const Tick& tick, Outcome& outcome, const Protection& protection, const Riders& riders, Workers* workers) {
  const World& world = tick.world;
  // What is struck may go as fast as what struck it.
  double fastest = 0;
  for (const Mover& mover : outcome.movers) fastest = std::max(fastest, mover.body->top_speed());
  visit_all(workers, outcome.movers, 1, [&](Mover& mover) {
    const std::size_t i = &mover - outcome.movers.data();
    mover.ground = Ground(tick, reach_of(*mover.body, fastest, world.materials().climate().gravity));
    outcome.members[i].buoyancy = buoyancy_of(world, *mover.body);
    mover.forces = outcome.members[i].buoyancy.forces;
    for (auto [rider, end] = riders.equal_range(outcome.members[i].id); rider != end; ++rider)
      bear(rider->second, *mover.body, world.materials().climate().gravity, mover.forces);
  });
  move_island(outcome.movers, outcome.island, world, protection, workers);
  const auto finish = [&](Mover& mover, Workers* sharing) {
    Outcome::Member& member = outcome.members[&mover - outcome.movers.data()];
    member.is_wet = member.buoyancy.is_wet || (mover.ground.has_liquid() && touches_liquid(world, *mover.body));
    if (!is_unharmed(mover)) member.pieces = break_up(mover, tick, protection, sharing);
    mover.ground = {};
  };
  visit_by_size(workers, outcome.movers, 8, is_large, finish);
}

}  // namespace

bool Bodies::read_cells(const Tick& tick) {
  std::map<ObjectId, Damage> damages;
  for (auto& [id, row] : rows()) {
    if (!row.asleep_in && row.object.imprint.is_put) damages[id] = read_stand_ins(tick.world, row.object);
  }
  mend_bodies(tick, damages);
  bool is_any_moving = false;
  for (auto& [id, row] : rows()) {
    if (row.asleep_in) continue;
    const Body& body = row.object;
    const CellPos home = home_of(tick.world, body);
    if ((body.imprint.is_put && !tick.world.focus().admits(column_of(home))) ||
        (body.calm.is_resting && body.calm.surroundings == hash_surroundings(tick.world, body))) {
      row.asleep_in = watched_by(body).joined({home, home});
      continue;
    }
    if (body.calm.is_resting) rouse(row);
    is_any_moving = true;
  }
  return is_any_moving;
}

void Bodies::step(const Tick& tick) {
  for (auto& [pos, impact] : impacts_) --impact.ticks;
  std::erase_if(impacts_, [](const auto& entry) { return entry.second.ticks == 0; });
  if (ObjectSystem::at_rest() || !read_cells(tick)) return;

  std::vector<Rows::value_type*> entries;
  std::vector<const Body*> bodies;
  for (auto& entry : rows()) {
    const Body& body = entry.second.object;
    if (body.imprint.is_put && !tick.world.focus().covers(column_of(home_of(tick.world, body)))) continue;
    entries.push_back(&entry);
    bodies.push_back(&body);
  }
  std::vector<Outcome> outcomes;
  for (Island& island : find_islands(bodies, tick.world.materials().climate().gravity, tick.workers)) {
    if (std::ranges::all_of(island.members, [&](std::size_t i) { return bodies[i]->calm.is_resting; })) continue;
    Outcome& outcome = outcomes.emplace_back();
    outcome.members.reserve(island.members.size());
    outcome.movers.reserve(island.members.size());
    for (const std::size_t i : island.members) {
      auto& [id, row] = *entries[i];
      row.asleep_in.reset();
      row.object.calm.is_resting = false;
      row.object.calm.surroundings = 0;
      outcome.members.push_back({id});
      outcome.movers.emplace_back().body = &row.object;
    }
    outcome.island = std::move(island);
  }
  const auto is_shared = [](const Outcome& outcome) {
    return outcome.movers.size() > most_sharing_a_thread || std::ranges::any_of(outcome.movers, is_large);
  };
  visit_by_size(&tick.workers, outcomes, outcomes.size() / 64 + 1, is_shared,
                [&](Outcome& outcome, Workers* sharing) { move(tick, outcome, protection_, riders_, sharing); });

  Sequel sequel{impacts_, setting_};
  for (Outcome& outcome : outcomes) write_outcome(tick, outcome, sequel);
  add_bodies(tick, std::move(sequel.born));
  for (const ObjectId id : sequel.resting) {
    const auto row = rows().find(id);
    if (row != rows().end()) row->second.object.calm.surroundings = hash_surroundings(tick.world, row->second.object);
  }
}

void Bodies::save(StateWriter& writer) const {
  if (!impacts_.empty()) writer(impacts_);
}

void Bodies::restore(StateReader& reader, const World& world) {
  reader(impacts_);
  for (const auto& [pos, impact] : impacts_) {
    if (!world.bounds().contains(pos) || !impact.is_in_range())
      throw std::invalid_argument("an impact is outside the world or out of range");
  }
}

std::uint64_t Bodies::hash(std::uint64_t so_far, Workers& /*workers*/) const {
  StateWriter writer;
  save(writer);
  std::uint64_t own = 0;
  for (const std::int64_t number : writer.take()) own = combine(own, number);
  return combine(so_far, own);
}

void Leaving::step(const Tick& tick) {
  const Box& bounds = tick.world.bounds();
  Rows& rows = tick.objects.rows<Body>();
  for (auto next = rows.begin(); next != rows.end();) {
    auto& [id, row] = *next++;
    if (row.asleep_in) continue;
    Box box = row.object.box();
    box.low.y = std::min(box.low.y, bounds.high.y);
    if (box.overlaps(bounds)) continue;
    remove_stand_ins(tick.world, row.object);
    for (const BodyBlock& block : row.object.shape->blocks) tick.world.tally(box.low, block.material, -1);
    rows.erase(ObjectId{id});
  }
}

}  // namespace cairn::sim::rigid
