#pragma once

#include <array>
#include <map>

#include "core/objects.hpp"
#include "server/lua/sandbox.hpp"
#include "server/script/state/game_time.hpp"

namespace cairn::script {

/// What each call may spend, so that no number of runaway calls holds up a tick for long, or shuts out the sound ones.
///
/// A function that has overrun for a player has only a small budget for that player in the next second. And each lane
/// has one whole budget for all its calls in a tick. Once that is spent, timers and events wait for the next tick, and
/// requests get small budgets for a while longer.
class Budgets {
 public:
  enum class Lane : std::uint8_t { requests, timers, events, none };
  using Key = std::pair<const void*, sim::Author>;

  explicit Budgets(lua::Instructions whole) : whole_(whole) {}

  void begin_tick(std::uint64_t tick) {
    tick_ = tick;
    spent_ = {};
    std::erase_if(probation_, [&](const auto& entry) { return entry.second <= tick; });
  }

  [[nodiscard]] lua::Instructions for_loading() const { return 10 * whole_; }
  [[nodiscard]] lua::Instructions small() const { return whole_ / 50; }
  [[nodiscard]] lua::Instructions of(const Key& key) const { return probation_.contains(key) ? small() : whole_; }
  [[nodiscard]] bool has_room(Lane lane) const { return spent_.at(static_cast<std::size_t>(lane)) < whole_; }
  [[nodiscard]] bool has_room_for_small_requests() const { return spent_.front() < 2 * whole_; }

  void spend(Lane lane, lua::Instructions spent) { spent_.at(static_cast<std::size_t>(lane)) += spent; }
  /// It is not prolonged, so that each function has a whole budget now and then.
  void put_on_probation(const Key& key) { probation_.try_emplace(key, tick_ + ticks_per_second); }

 private:
  lua::Instructions whole_;
  std::uint64_t tick_ = 0;
  std::array<lua::Instructions, 4> spent_{};
  std::map<Key, std::uint64_t> probation_;  ///< Until which tick.
};

}  // namespace cairn::script
