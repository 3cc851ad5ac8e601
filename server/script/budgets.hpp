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
/// has one whole budget for all its calls in a tick. Once that is spent, timers and events wait for the next tick.
/// Requests go on with small budgets from a reserve, but not those of players who have lately caused an overrun.
class Budgets {
 public:
  enum class Lane : std::uint8_t { requests, reserve, timers, events, none };
  using Key = std::pair<const void*, sim::Author>;

  explicit Budgets(lua::Instructions whole) : whole_(whole) {}

  void begin_tick(std::uint64_t tick) {
    tick_ = tick;
    spent_ = {};
    const auto is_over = [&](const auto& entry) { return entry.second <= tick; };
    std::erase_if(probation_, is_over);
    std::erase_if(barred_, is_over);
  }

  [[nodiscard]] lua::Instructions for_loading() const { return 10 * whole_; }
  [[nodiscard]] lua::Instructions of(const Key& key, Lane lane) const {
    return lane == Lane::reserve || is_on_probation(key) ? whole_ / 50 : whole_;
  }
  [[nodiscard]] bool is_on_probation(const Key& key) const { return probation_.contains(key); }
  [[nodiscard]] bool has_room(Lane lane) const { return spent_.at(static_cast<std::size_t>(lane)) < whole_; }
  /// Nothing, if there is no time for it.
  [[nodiscard]] std::optional<Lane> lane_for_request(sim::Author player) const {
    if (has_room(Lane::requests)) return Lane::requests;
    return has_room(Lane::reserve) && !barred_.contains(player) ? std::optional(Lane::reserve) : std::nullopt;
  }

  void spend(const Key& key, Lane lane, const lua::Sandbox::Outcome& outcome) {
    spent_.at(static_cast<std::size_t>(lane)) += outcome.spent;
    if (outcome.kind != lua::Sandbox::Outcome::Kind::overran) return;
    barred_[key.second] = tick_ + ticks_per_second;
    if (of(key, lane) == whole_) probation_[key] = tick_ + ticks_per_second;
  }

 private:
  lua::Instructions whole_;
  std::uint64_t tick_ = 0;
  std::array<lua::Instructions, 5> spent_{};
  // Until which tick.
  std::map<Key, std::uint64_t> probation_;
  std::map<sim::Author, std::uint64_t> barred_;
};

}  // namespace cairn::script
