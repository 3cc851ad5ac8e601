// Rest is judged by distance and not by speed: a body is still while no corner of it strays. So one that only trembles
// in a heap is still, and a tall one that has just begun to tip is not.
#include "sim/bodies/system/outcome.hpp"

#include "sim/bodies/cells/placer.hpp"
#include "sim/bodies/cells/settling.hpp"
#include "sim/bodies/system/loading.hpp"
#include "sim/bodies/system/roster.hpp"

namespace cairn::sim::rigid {
namespace {

/// Under the standard gravity.
constexpr int ticks_to_settle = 8, ticks_to_rest = 40;
/// So that there is time to push it, or to knock it over.
constexpr int ticks_to_settle_if_thrown = 60;
/// How far a still body may stray. That grows with its age, so that none rattles for ever.
constexpr double least_stray = 0.04, stray_per_tick = 0.0004, most_stray_afloat = 0.1, most_stray = 0.5;
/// Of its weight, that the ground must bear.
constexpr double least_support = 0.1;
/// In cells a second.
constexpr double faintest_hit = 3, faintest_splash = 2;

int whole(double value) { return static_cast<int>(std::lround(value)); }

class Writer {
 public:
  Writer(const Tick& tick, Outcome& outcome, Sequel& sequel)
      : tick_(tick),
        world_(tick.world),
        outcome_(outcome),
        sequel_(sequel),
        gravity_(world_.materials().climate().gravity),
        slowness_(std::sqrt(std::max(1.0, standard_gravity / gravity_))),
        settles_(outcome.members.size()) {}

  void run() {
    bool rests = true;
    for (std::size_t i = 0; i < settles_.size(); ++i) {
      Mover& mover = outcome_.movers[i];
      Outcome::Member& member = outcome_.members[i];
      strike(mover, member.id);
      if (member.pieces) {
        const std::vector<Debris> debris = std::move(mover.harm.debris);
        for (Body& piece : *member.pieces) piece.has_landed = mover.body->has_landed;
        replace_body(tick_, member.id, std::move(*member.pieces), sequel_.born);
        Placer placer(world_);
        for (const Debris& each : debris) placer.crumble(each);
        placer.finish();
        rests = false;
        continue;
      }
      note_calm(*mover.body);
      follow_in_cells(*mover.body, member);
      const double weight = mover.body->shape->weight, borne = std::max(weight - member.buoyancy.lift, weight / 100);
      settles_[i] = may_settle(i) && mover.support >= least_support * borne * gravity_ * tick_seconds;
      const bool is_held_up = member.buoyancy.floats || mover.support <= 0 || may_settle(i);
      rests = rests && !settles_[i] && is_held_up && is_still(*mover.body, ticks_to_rest);
    }
    // Out of liquid, what is still is held by something, even if that is only friction.
    if (rests && std::ranges::none_of(outcome_.members, &Outcome::Member::is_wet)) {
      for (std::size_t i = 0; i < settles_.size(); ++i) settles_[i] = may_settle(i);
      rests = false;
    }
    rests ? rest() : settle_all();
  }

 private:
  [[nodiscard]] bool is_still(const Body& body, int ticks) const { return body.calm.ticks >= ticks * slowness_; }
  [[nodiscard]] bool may_settle(std::size_t i) const {
    const Outcome::Member& member = outcome_.members[i];
    if (member.pieces) return false;
    const Body& body = *outcome_.movers[i].body;
    return !member.buoyancy.floats && is_still(body, body.was_thrown ? ticks_to_settle_if_thrown : ticks_to_settle);
  }

  void report(Event event) const {
    event.place = {world_.bounds().clamp(event.place.low), world_.bounds().clamp(event.place.high)};
    tick_.report(event);
  }

  void shove(std::span<const std::pair<CellPos, Vec>> grains) {
    if (grains.empty()) return;
    Placer placer(world_);
    for (const auto& [pos, way] : grains) {
      const Cell grain = world_.at(pos);
      if (!world_.materials().is_powder(grain.material)) continue;
      // It goes ahead if that is open, and otherwise onto the heap.
      const CellPos ahead = cell_holding(centre_of(pos) + Vec(way.x, 0, way.z));
      const CellPos step = ahead - pos;
      const bool is_open = step.x * step.z == 0 && world_.materials().is_fluid(world_.at(ahead).material);
      placer.place(centre_of(is_open ? ahead : pos) + Vec(0, 0.25, 0), grain);
      world_.shift(pos, {});
    }
    placer.finish();
  }

  void strike(Mover& mover, ObjectId id) {
    const Harm& harm = mover.harm;
    Body& body = *mover.body;
    std::uint64_t broken = harm.debris.size();
    for (const CellPos pos : harm.smashed) {
      const Cell cell = world_.at(pos);
      if (!is_solid(cell.material) || cell.stands_in()) continue;  // Another body was first.
      world_.set(pos, world_.materials().broken(cell));
      ++broken;
    }
    shove(harm.ploughed);
    add_impacts(world_, harm.loads, sequel_.impacts);

    body.highest = std::max(body.highest, body.position.y);
    const int speed = whole(harm.hardest_blow);
    if (harm.has_come_down && !std::exchange(body.has_landed, true))
      tick_.report(
          {Event::Kind::landed, body.box(-0.25), body.size(), whole(body.highest - body.position.y), id, speed});
    if (broken > 0 || (harm.hardest_blow >= faintest_hit && glm::length(harm.jolt) + glm::length(harm.twist) >= 1))
      report({Event::Kind::hit, harm.struck.empty() ? body.box() : harm.struck, broken, 0, id, speed});
  }

  static void note_calm(Body& body) {
    Calm& calm = body.calm;
    calm.age = std::min(calm.age + 1, 1 << 20);
    const double allowed =
        std::min(least_stray + stray_per_tick * calm.age, body.imprint.is_put ? most_stray_afloat : most_stray);
    if (glm::length(body.frame().distance_to(calm.since, body.shape->box())) <= allowed) {
      calm.ticks = std::min(calm.ticks + 1, 1 << 20);
    } else {
      calm = {body.frame(), 0, calm.age};
    }
  }

  void follow_in_cells(Body& body, const Outcome::Member& member) {
    // One that burns on the deck of another needs cells to do so in.
    const auto smoulders = [&] {
      return (body.imprint.is_put || is_still(body, ticks_to_settle + 1)) &&
             std::ranges::any_of(body.shape->blocks, [](const BodyBlock& block) { return block.burn != 0; });
    };
    if (!member.is_wet && !member.buoyancy.has_cargo && !smoulders()) return remove_stand_ins(world_, body);
    if (!body.imprint.is_put && member.is_wet && -body.velocity.y >= faintest_splash) {
      report({Event::Kind::splashed, body.box(-0.25), body.size(), 0, member.id, whole(-body.velocity.y)});
      body.highest = body.position.y;
    }
    if (!body.imprint.is_put || has_left_stand_ins(body)) put_stand_ins(world_, body);
  }

  /// What lies still on a body that settles does so with it, from the bottom up.
  void settle_all() {
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (const auto& [one, other] : outcome_.island.pairs) {
        if (settles_[one] == settles_[other] || !may_settle(one) || !may_settle(other)) continue;
        settles_[one] = settles_[other] = has_grown = true;
      }
    }
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < settles_.size(); ++i) {
      if (settles_[i]) order.push_back(i);
    }
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return outcome_.movers[i].body->position.y; });
    for (const std::size_t i : order) {
      Body& body = *outcome_.movers[i].body;
      const ObjectId id = outcome_.members[i].id;
      const Box place = settle(tick_, body, sequel_.setting);
      if (!body.has_landed)
        report({Event::Kind::landed, place, body.size(), whole(body.highest - body.position.y), id});
      tick_.objects.rows<Body>().erase(id);
    }
  }

  void rest() {
    for (std::size_t i = 0; i < settles_.size(); ++i) {
      Body& body = *outcome_.movers[i].body;
      body.velocity = body.spin = Vec(0);
      body.calm.is_resting = true;
      sequel_.resting.push_back(outcome_.members[i].id);
    }
  }

  const Tick& tick_;
  World& world_;
  Outcome& outcome_;
  Sequel& sequel_;
  double gravity_, slowness_;
  std::vector<bool> settles_;
};

}  // namespace

void write_outcome(const Tick& tick, Outcome& outcome, Sequel& sequel) { Writer(tick, outcome, sequel).run(); }

}  // namespace cairn::sim::rigid
