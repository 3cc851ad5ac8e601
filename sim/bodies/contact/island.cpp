// A tick is cut into steps in which nothing moves by as much as half a cell, so no wall is missed. A pair's contacts
// are found again only once the two have moved by the margin that they were found with, which for a heap is once a
// tick.
#include "sim/bodies/contact/island.hpp"

#include <numeric>

#include "sim/bodies/contact/solver.hpp"
#include "sim/grid/disjoint_sets.hpp"

namespace cairn::sim::rigid {
namespace {

constexpr int fewest_steps = 4, most_steps = 16;
constexpr double longest_step = 0.4, least_margin = 0.08;
/// How often in a step one pair may break what it has just laid bare.
constexpr int most_smashes = 12;
constexpr int ticks_before_leaning = 2, ticks_before_wear = 300;
constexpr double wear_per_tick = 0.005;
/// A small island can afford to be solved more exactly.
constexpr std::size_t few_bodies = 16;

struct Pair {
  Mover *first, *second;
  Constraint constraint{*first, *second};
  Manifold manifold{};
  double leeway = -1;  ///< How far the two may still move before their contacts are out of date.
  bool is_stale = false, has_pressed = false;

  [[nodiscard]] double top_speed() const {
    const Motion &one = first->motion, &other = second->motion;
    const double radius = first->body->shape->radius;
    return glm::length(one.velocity - other.velocity_at(one.position)) + glm::length(one.spin - other.spin) * radius;
  }

  void find_contacts(double seconds_left, Workers* workers) {
    const double speed = top_speed();
    leeway = std::min(widest_gap, speed * seconds_left + least_margin);
    const auto collider_of = [](const Mover& mover) {
      return Collider{mover.blocks(), mover.blocks(), mover.blocks().box(), mover.frame, mover.motion};
    };
    const Ground& ground = first->ground;
    collide(collider_of(*first),
            second->body != nullptr ? collider_of(*second)
                                    : Collider{ground.firm(), ground.solid(), ground.extent(), {}, second->motion},
            leeway, std::min(seconds_left, leeway / (speed + 1e-9)), manifold, workers);
    if (manifold.blows.empty()) constraint.set(manifold.contacts);
  }
};

void accelerate(Mover& mover, double seconds) {
  Motion& motion = mover.motion;
  const Forces& forces = mover.forces;
  const Vec velocity = forces.current + (motion.velocity + seconds * forces.acceleration - forces.current) /
                                            (1.0 + seconds * forces.drag);
  // One that is held at a point could spin there for ever.
  const double wear =
      mover.support != 0 ? wear_per_tick * std::clamp(mover.body->calm.age - ticks_before_wear, 0, 1000) : 0;
  const Vec spin = (motion.spin + seconds * forces.turning) / (1 + seconds * (forces.spin_drag + wear));
  mover.harm.jolt -= velocity - std::exchange(motion.velocity, velocity);
  mover.harm.twist -= spin - std::exchange(motion.spin, spin);
}

void take_pose(Mover& mover) {
  mover.frame = mover.body->frame();
  mover.inverse_inertia = mover.body->inverse_inertia() / mover.forces.heaviness;
}

void advance(Mover& mover, double seconds) {
  Body& body = *mover.body;
  static_cast<Motion&>(body) = mover.motion;
  body.limit_speed();
  body.position += seconds * body.velocity;
  body.rotation = glm::normalize(Quat(1, body.spin * (seconds / 2)) * body.rotation);
  mover.motion = body;
  take_pose(mover);
}

class Stepper {
 public:
  Stepper(std::span<Mover> movers, const Island& island, const World& world, const Protection& protection,
          Workers* workers)
      : movers_(movers), world_(world), protection_(protection), workers_(workers) {
    pairs_.reserve(movers.size() + island.pairs.size());
    for (const auto& [one, other] : island.pairs) {
      const bool is_smaller = movers[one].body->size() <= movers[other].body->size();
      pairs_.push_back({&movers[is_smaller ? one : other], &movers[is_smaller ? other : one]});
    }
    // The ground has the last word.
    for (Mover& mover : movers) {
      if (!mover.ground.extent().empty()) pairs_.push_back({&mover, &ground_});
    }
  }

  void run() {
    double fastest = 0;
    for (const Pair& pair : pairs_) fastest = std::max(fastest, pair.top_speed());
    const int steps = std::clamp(round_down(fastest * tick_seconds / longest_step) + 1, fewest_steps, most_steps);
    for (int left = steps; left > 0; --left) step(tick_seconds / steps, left);
  }
  [[nodiscard]] bool has_pressed(std::size_t pair) const { return pairs_[pair].has_pressed; }

 private:
  static constexpr std::size_t items_per_task = 256;

  void renew_contacts(double seconds, double seconds_left) {
    visit_all(workers_, pairs_, items_per_task,
              [&](Pair& pair) { pair.is_stale = pair.leeway < pair.top_speed() * seconds; });
    std::vector<Pair*> stale;
    for (Pair& pair : pairs_) {
      if (pair.is_stale) stale.push_back(&pair);
    }
    visit_by_size(
        workers_, stale, 32, [](const Pair* pair) { return is_large(*pair->first); },
        [&](Pair* pair, Workers* sharing) { pair->find_contacts(seconds_left, sharing); });
    for (Pair* pair : stale) {
      if (pair->manifold.blows.empty()) continue;
      for (int round = 0;
           round < most_smashes && smash(*pair->first, *pair->second, pair->manifold.blows, world_, protection_);
           ++round)
        pair->find_contacts(seconds_left, is_large(*pair->first) ? workers_ : nullptr);
      pair->constraint.set(pair->manifold.contacts);
    }
    touching_.clear();
    for (Pair& pair : pairs_) {
      if (!pair.manifold.contacts.empty()) touching_.push_back(&pair);
    }
  }

  void solve(int rounds, double seconds, bool pushes) {
    for (; rounds > 0; --rounds) {
      for (Pair* pair : touching_) pair->constraint.solve(seconds, pushes);
    }
  }

  /// Once, as a body comes to be still. What it weighs is felt when it is in the cells, but not how it pushes sideways.
  static void note_leaning(const Pair& pair, double seconds) {
    if (pair.first->body->calm.ticks != ticks_before_leaning) return;
    for (std::size_t i = 0; const Contact& contact : pair.manifold.contacts) {
      const Vec force = -contact.normal * (pair.constraint.pressure(i++) / (seconds * standard_gravity));
      if (force.x != 0 || force.z != 0) pair.first->harm.loads.push_back({contact.cell, {force.x, 0, force.z}});
    }
  }

  void step(double seconds, int steps_left) {
    const bool is_small = movers_.size() <= few_bodies;
    for (Mover& mover : movers_) accelerate(mover, seconds);
    renew_contacts(seconds, seconds * steps_left);
    for (Pair* pair : touching_) pair->constraint.warm_start();
    solve(is_small ? 8 : 2, seconds, true);
    visit_all(workers_, pairs_, items_per_task, [&](Pair& pair) {
      if (!pair.manifold.contacts.empty()) pair.constraint.advance(seconds);
      pair.leeway -= pair.top_speed() * seconds;
    });
    visit_all(workers_, movers_, items_per_task, [&](Mover& mover) { advance(mover, seconds); });
    solve(is_small ? 4 : 1, seconds, false);
    for (Pair* pair : touching_) {
      const Vec impulse = pair->constraint.bounce();
      pair->has_pressed |= impulse != Vec(0);
      if (pair->second == &ground_) pair->first->support += impulse.y;
      if (pair->second == &ground_ && steps_left == 1) note_leaning(*pair, seconds);
    }
  }

  std::span<Mover> movers_;
  const World& world_;
  const Protection& protection_;
  Workers* workers_;
  Mover ground_;
  std::vector<Pair> pairs_;
  std::vector<Pair*> touching_;
};

}  // namespace

Box reach_of(const Body& body, double speed, double gravity) {
  return body.box((speed + gravity * tick_seconds) * tick_seconds + 2);
}

std::vector<Island> find_islands(std::span<const Body* const> bodies, double gravity, Workers& workers) {
  struct Swept {
    Vec low, high;
    std::uint32_t body;
  };
  std::vector<Swept> boxes;
  boxes.reserve(bodies.size());
  for (const Body* body : bodies) {
    const Frame frame = body->frame();
    const double margin =
        (glm::length(body->spin) * body->shape->radius + gravity * tick_seconds) * tick_seconds + least_margin;
    const Vec middle = frame(as_vec(body->shape->size) * 0.5), reach = frame.reach_of(body->shape->box()) + margin;
    const Vec later = middle + body->velocity * tick_seconds;
    boxes.push_back(
        {glm::min(middle, later) - reach, glm::max(middle, later) + reach, static_cast<std::uint32_t>(boxes.size())});
  }
  std::ranges::stable_sort(boxes, {}, [](const Swept& box) { return box.low.x; });
  constexpr std::size_t boxes_per_task = 128;
  auto pairs = workers.gather<std::pair<std::uint32_t, std::uint32_t>>(
      boxes, boxes_per_task, [&](const Swept& one, auto& found) {
        for (const Swept* other = &one + 1; other != boxes.data() + boxes.size() && other->low.x <= one.high.x;
             ++other) {
          // As one test, since each of its parts is as likely to fail as not.
          const double apart = std::max(std::max(other->low.z - one.high.z, one.low.z - other->high.z),
                                        std::max(other->low.y - one.high.y, one.low.y - other->high.y));
          if (apart <= 0) found.emplace_back(std::minmax(one.body, other->body));
        }
      });
  std::ranges::sort(pairs);
  DisjointSets sets(bodies.size());
  for (const auto& [one, other] : pairs) sets.join(one, other);

  std::vector<Island> islands;
  std::vector<std::uint32_t> island_of(bodies.size(), UINT32_MAX), places(bodies.size());
  for (std::uint32_t body = 0; body < bodies.size(); ++body) {
    std::uint32_t& island = island_of[sets.root(body)];
    if (island == UINT32_MAX) {
      island = static_cast<std::uint32_t>(islands.size());
      islands.emplace_back();
    }
    places[body] = static_cast<std::uint32_t>(islands[island].members.size());
    islands[island].members.push_back(body);
  }
  for (const auto& [one, other] : pairs)
    islands[island_of[sets.root(one)]].pairs.emplace_back(places[one], places[other]);
  return islands;
}

void move_island(std::span<Mover> movers, Island& island, const World& world, const Protection& protection,
                 Workers* workers) {
  for (Mover& mover : movers) {
    mover.motion = *mover.body;
    mover.inverse_mass = 1 / (mover.body->shape->weight * mover.forces.heaviness);
    mover.harm.jolt = -mover.motion.velocity;
    mover.harm.twist = -mover.motion.spin;
    take_pose(mover);
  }
  Stepper stepper(movers, island, world, protection, workers);
  stepper.run();
  for (Mover& mover : movers) {
    static_cast<Motion&>(*mover.body) = mover.motion;
    mover.body->limit_speed();
    mover.harm.jolt += mover.motion.velocity;
    mover.harm.twist += mover.motion.spin;
  }
  std::size_t kept = 0;
  for (std::size_t pair = 0; pair < island.pairs.size(); ++pair) {
    if (stepper.has_pressed(pair)) island.pairs[kept++] = island.pairs[pair];
  }
  island.pairs.resize(kept);
}

}  // namespace cairn::sim::rigid
