#pragma once

#include "sim/bodies/contact/collision.hpp"
#include "sim/bodies/contact/mover.hpp"

namespace cairn::sim::rigid {

/// The contacts of two movers, as constraints on their velocities, solved by sequential impulses. A step is
/// `warm_start`, some `solve`s that push overlaps apart, a move and `advance`, some that do not, and `bounce`. So a
/// push leaves no speed behind.
class Constraint {
 public:
  Constraint(Mover& first, Mover& second) : first_(&first), second_(&second) {}

  void set(std::span<const Contact> contacts);
  void warm_start();
  void solve(double seconds, bool pushes);
  /// The two have moved for so long.
  void advance(double seconds);
  /// Returns the step's impulse on the first.
  Vec bounce();
  /// The last step's impulse at one of the contacts.
  [[nodiscard]] double pressure(std::size_t contact) const { return points_[contact].pressure; }

 private:
  struct Point {
    Vec normal, first_arm, second_arm;
    double gap, normal_mass, sliding_mass;
    double approach;  ///< The speed that it came with, until it has struck.
    bool is_powder;
    double pressure = 0, rebound = 0;
    Vec friction{0};
  };

  [[nodiscard]] Vec velocity_at(const Point& point) const;
  void apply(const Point& point, const Vec& impulse);
  /// Has the two part at least so fast. Returns false if that takes no pressure, and took none.
  bool press(Point& point, double least_speed);

  Mover *first_, *second_;
  std::vector<Point> points_;
};

}  // namespace cairn::sim::rigid
