#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deque>
#include <limits>

namespace cairn::client {

/// Which of the server's ticks is arriving at any moment, with its fraction. Ticks come with varying delay, and it
/// follows those that came soonest of late. Time is counted in the lengths of ticks.
class TickClock {
 public:
  void hear(std::uint64_t tick, double now) {
    constexpr double memory = 20;
    latest_ = std::max(latest_, tick);
    while (!heard_.empty() && (paused || heard_.front().at < now - memory)) heard_.pop_front();
    heard_.push_back({static_cast<double>(tick) - now, now});
  }

  [[nodiscard]] double latest() const { return static_cast<double>(latest_); }
  [[nodiscard]] double at(double now) const {
    if (paused || heard_.empty()) return latest();
    return std::max_element(heard_.begin(), heard_.end())->origin + now;
  }

  bool paused = false;

 private:
  struct Arrival {
    double origin, at;

    bool operator<(const Arrival& other) const { return origin < other.origin; }
  };

  std::deque<Arrival> heard_;
  std::uint64_t latest_ = 0;
};

/// A tick that never runs backward. It keeps to a goal by running a little faster or slower.
class Playhead {
 public:
  /// It stops at `limit`. Far behind its goal it leaps, and far ahead it waits.
  double advance(double now, double goal, double limit) {
    constexpr double longest_chase = 10, ticks_to_catch_up = 8, most_haste = 0.2;
    const double passed = std::max(0.0, now - at_), lag = goal - (tick_ + passed);
    at_ = std::max(at_, now);
    const double haste =
        std::clamp(lag * std::min(1.0, passed / ticks_to_catch_up), -most_haste * passed, most_haste * passed);
    return tick_ = std::max(tick_, std::min(std::abs(lag) > longest_chase ? goal : tick_ + passed + haste, limit));
  }
  [[nodiscard]] double tick() const { return tick_; }

 private:
  double tick_ = std::numeric_limits<double>::lowest(), at_ = 0;
};

}  // namespace cairn::client
