#include "sim/automata/timers.hpp"

#include <cstring>

namespace cairn::sim {

int Timers::tailwind(const CellRule& rule, CellPos pos) const {
  const Wind wind = tick_.world.wind();
  if (rule.tests.empty()) return std::max(std::abs(wind.x), std::abs(wind.z));
  const CellPos reach = reach_of(rule.neighbourhood, rule.axes);
  WorldReader cells(tick_.world);
  std::optional<int> best;
  Box{CellPos{} - reach, reach}.for_each_cell([&](CellPos step) {
    const int steps = std::abs(step.x) + std::abs(step.y) + std::abs(step.z);
    if (steps == 0 || (steps > 1 && rule.neighbourhood == Neighbourhood::von_neumann) ||
        !std::ranges::binary_search(rule.tests.front().materials, cells.material_across(pos + step))) {
      return;
    }
    const int carried = -(wind.x * step.x + wind.z * step.z) / steps;
    best = std::max(best.value_or(carried), carried);
  });
  return best.value_or(0);
}

int Timers::duration(const CellRule& rule, const Wait& wait, CellPos pos, int count) const {
  int ticks = wait.shortest;
  if (!wait.by_count.empty()) {
    ticks = wait.by_count[std::min<std::size_t>(count, wait.by_count.size() - 1)];
  } else if (wait.longest > wait.shortest) {
    ticks += static_cast<int>(tick_.chance(Chance::Use::timer).at(pos).below(wait.longest - wait.shortest + 1));
  }
  if (wait.wind != 0 && tick_.world.wind() != Wind{})
    ticks -= ticks * wait.wind * tailwind(rule, pos) / (100 * Wind::gale);
  return std::clamp(ticks, 1, Wait::most_ticks);
}

Footprint Timers::run(const CellRule& rule, int index, Footprint passing, const std::function<int(int)>& count_at) {
  Footprint expired;
  passing -= claimed_;
  if (!rule.wait || !passing.any()) return expired;
  claimed_ |= passing;
  if (!next_) next_ = std::make_unique<TimerPlanes>();
  TimerPlanes& next = *next_;
  const Wait& wait = *rule.wait;
  const int y = within_chunk(corner_.y);
  const auto owner = static_cast<std::uint8_t>(index + 1);
  const std::uint8_t* owners = chunk_.layer(timed_rule_plane, y);
  passing.for_each_spot([&](int spot) {
    const int before = owners[spot] == owner
                           ? static_cast<std::uint16_t>(chunk_.at({low_timer_plane, high_timer_plane}, spot, y))
                           : duration(rule, wait, cell_at(column_of(corner_), spot, corner_.y),
                                      wait.by_count.empty() ? 0 : count_at(spot));
    const int left = std::max(before - 1, 0);
    if (left == 0) expired.add(spot);
    next[0][spot] = owner;
    next[1][spot] = static_cast<std::uint8_t>(left);
    next[2][spot] = static_cast<std::uint8_t>(left >> 8);
  });
  return expired;
}

std::unique_ptr<TimerPlanes> Timers::take_changed() {
  const int y = within_chunk(corner_.y);
  if (!next_ && chunk_.is_zero(timed_rule_plane, y)) return nullptr;
  if (!next_) return std::make_unique<TimerPlanes>();
  for (std::size_t i = 0; i < timer_planes.size(); ++i) {
    if (std::memcmp((*next_)[i].data(), chunk_.layer(timer_planes[i], y), layer_cells) != 0) return std::move(next_);
  }
  return nullptr;
}

}  // namespace cairn::sim
