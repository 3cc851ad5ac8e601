#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "sim/world/world.hpp"

namespace cairn::sim {

/// The rules of a paged world hear nothing of a column until something changes in it or beside it. That is safe because
/// terrain is at rest, and so is a saved column unless the save says otherwise.
class Introductions {
 public:
  /// Longer than any rule waits between its steps.
  static constexpr std::uint64_t recent_ticks = 8;

  /// Returns the chunks that the rules must now meet.
  std::vector<ChunkPos> make(const World& world, const Changes& changes, std::uint64_t tick, Workers& workers);
  /// Returns whether the column will be introduced again, which it is not while something near it is changing.
  bool forget(const World& world, ColumnPos column, std::uint64_t tick);
  /// The columns that changed lately.
  std::set<ColumnPos> recent(std::uint64_t tick) const;

 private:
  void prune(std::uint64_t tick);

  std::unordered_set<ColumnPos, PosHash> known_;
  std::unordered_map<ColumnPos, std::uint64_t, PosHash> changed_at_;
  std::uint64_t pruned_at_ = 0;
};

/// Says that all of these columns' cells changed, which has rules look at them again.
Changes as_if_changed(const World& world, std::span<const ColumnPos> columns);

}  // namespace cairn::sim
