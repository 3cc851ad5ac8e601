#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "sim/world/world.hpp"

namespace cairn::sim {

/// The rules of a generated world hear nothing of a column until something changes in it or beside it. That is safe
/// because terrain is at rest, and so is a saved column unless the save says otherwise.
class Introductions {
 public:
  /// Longer than any rule waits between its steps.
  static constexpr std::uint64_t recent_ticks = 8;

  /// Returns, as changes, all of the columns that the rules must now hear of.
  Changes make(const World& world, const Changes& changes, std::uint64_t tick, Workers& workers);
  /// The columns that changed lately.
  std::set<ColumnPos> recent(std::uint64_t tick) const;

 private:
  std::unordered_set<ColumnPos, PosHash> known_;
  std::unordered_map<ColumnPos, std::uint64_t, PosHash> changed_at_;
  std::uint64_t pruned_at_ = 0;
};

/// Says that all of these columns' cells changed, which has rules look at them again.
Changes as_if_changed(const World& world, std::span<const ColumnPos> columns);

}  // namespace cairn::sim
