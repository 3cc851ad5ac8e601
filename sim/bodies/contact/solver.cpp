#include "sim/bodies/contact/solver.hpp"

namespace cairn::sim::rigid {
namespace {

constexpr double friction = 0.6, restitution = 0.2;
/// In cells a second.
constexpr double slowest_bounce = 3, slowest_strike = 0.5, fastest_push = 1;
/// Of an overlap, in each step.
constexpr double pushed_share = 0.2;
constexpr double touching_gap = 0.02;
constexpr int bouncing_rounds = 6;

}  // namespace

inline Vec Constraint::velocity_at(const Point& point) const {
  const Motion &one = first_->motion, &other = second_->motion;
  return one.velocity + glm::cross(one.spin, point.first_arm) - other.velocity -
         glm::cross(other.spin, point.second_arm);
}

inline void Constraint::apply(const Point& point, const Vec& impulse) {
  first_->apply(impulse, point.first_arm);
  if (second_->body != nullptr) second_->apply(-impulse, point.second_arm);
}

inline bool Constraint::press(Point& point, double least_speed) {
  const double lacking = least_speed - glm::dot(velocity_at(point), point.normal);
  const double pressure = std::max(0.0, point.pressure + point.normal_mass * lacking);
  if (pressure == 0 && point.pressure == 0) return false;
  apply(point, (pressure - std::exchange(point.pressure, pressure)) * point.normal);
  return true;
}

void Constraint::set(std::span<const Contact> contacts) {
  points_.clear();
  points_.reserve(contacts.size());
  for (const auto& [at, normal, gap, is_powder, cell] : contacts) {
    const Vec first_arm = at - first_->motion.position, second_arm = at - second_->motion.position;
    const auto give = [&](const Vec& along) {
      return first_->give(along, first_arm) + second_->give(along, second_arm);
    };
    const Vec side = glm::normalize(glm::cross(normal, std::abs(normal.x) < 0.7 ? Vec(1, 0, 0) : Vec(0, 1, 0)));
    // One mass serves for all ways of sliding, so it must be no more than the least of theirs.
    const double sliding = give(side) + give(glm::cross(normal, side)) - first_->inverse_mass - second_->inverse_mass;
    // Nothing is pushed out of powder, which would have made way.
    Point& point = points_.emplace_back(Point{normal, first_arm, second_arm, is_powder ? std::max(gap, 0.0) : gap,
                                              1 / give(normal), 1 / sliding, 0, is_powder});
    point.approach = -glm::dot(velocity_at(point), normal);
  }
}

void Constraint::warm_start() {
  for (const Point& point : points_) {
    if (point.pressure > 0) apply(point, point.pressure * point.normal + point.friction);
  }
}

[[gnu::flatten]] void Constraint::solve(double seconds, bool pushes) {
  const double rate = 1 / seconds;
  for (Point& point : points_) {
    // To slow down for the next step would stop it before what it is about to strike has had the chance to break.
    if (!pushes && point.gap > touching_gap) continue;
    const double allowed = point.gap > 0                ? point.gap * rate
                           : pushes && !point.is_powder ? std::max(pushed_share * point.gap * rate, -fastest_push)
                                                        : 0;
    if (!press(point, -allowed)) continue;
    const Vec velocity = velocity_at(point), sliding = velocity - point.normal * glm::dot(velocity, point.normal);
    const Vec held = no_longer_than(point.friction - point.sliding_mass * sliding, friction * point.pressure);
    apply(point, held - std::exchange(point.friction, held));
  }
}

void Constraint::advance(double seconds) {
  for (Point& point : points_) point.gap += seconds * glm::dot(velocity_at(point), point.normal);
}

Vec Constraint::bounce() {
  Vec total{0};
  double fastest = 0;
  for (Point& point : points_) {
    total += point.pressure * point.normal + point.friction;
    point.rebound = 0;
    if (point.pressure == 0 || point.gap > touching_gap) continue;
    const double approach = std::exchange(point.approach, 0);
    fastest = std::max(fastest, approach);
    if (approach >= slowest_bounce && !point.is_powder) point.rebound = restitution * approach;
  }
  if (fastest < slowest_strike) return total;
  // The impulse of a blow is no guess at the next.
  const auto forget = [&] {
    for (Point& point : points_) std::tie(point.pressure, point.friction) = std::pair(0.0, Vec(0));
  };
  forget();
  for (int round = 0; round < bouncing_rounds && fastest >= slowest_bounce; ++round) {
    for (Point& point : points_) {
      if (point.rebound > 0) press(point, point.rebound);
    }
  }
  forget();
  return total;
}

}  // namespace cairn::sim::rigid
