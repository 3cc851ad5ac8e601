#pragma once

#include <map>
#include <set>

#include "server/lua/stack.hpp"
#include "server/script/state/effects.hpp"

namespace cairn::script {

/// The functions and coroutines that await a time, an edit's result or a bot's reply.
class Callbacks {
 public:
  struct Entry {
    lua::Ref callee;
    std::uint64_t due = 0, period = 0;  ///< In ticks, for a timer.
  };

  /// No id is used twice, so that what an earlier version of the script awaited calls nothing.
  explicit Callbacks(std::uint64_t& last_id) : last_id_(last_id) {}

  /// Throws lua::Error if there are too many.
  std::uint64_t add(Entry entry, Effects& effects);
  /// Returns whether it was a timer that was still to come.
  bool cancel(std::uint64_t id, Effects& effects);

  // These give an empty Ref if there is none.
  lua::Ref take(std::uint64_t id);
  lua::Ref take_due(std::uint64_t tick);

  [[nodiscard]] bool empty() const { return entries_.empty(); }

 private:
  void insert(std::uint64_t id, Entry entry);

  std::uint64_t& last_id_;
  std::map<std::uint64_t, Entry> entries_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> timers_;  ///< When each is due, and its id.
};

}  // namespace cairn::script
