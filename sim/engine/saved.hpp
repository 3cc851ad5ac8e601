#pragma once

#include "sim/objects/object_table.hpp"
#include "sim/scene.hpp"
#include "sim/world/ledger.hpp"

namespace cairn::sim {

/// Raise this with any change that makes the same state and edits give another result. Recordings and journals name
/// it, since they replay exactly only under the rules that made them.
inline constexpr std::uint32_t rules_version = 5;

/// All that changes as a simulation runs, apart from the cells. The analysis and what is awake follow from the rest.
struct Progress {
  std::uint64_t tick = 0, settled_ticks = 0;
  Wind wind{};
  Ledger ledger{};
  std::map<std::string, SavedState, std::less<>> systems{};  ///< By phase, of those that have anything to save.
  SavedObjects objects{};
  Focus::Regions focus{};
  bool edited = false;  ///< See TimedEdit::unless_edited.
  bool paged = false;   ///< It was made on demand, or had outgrown its memory.
  /// Only for a paged world, since that is not woken whole when it is loaded: where systems have work, and where they
  /// have put it aside.
  std::vector<ColumnPos> pending{}, paused{};
  std::uint64_t reset_at = 0;  ///< The scene's ticks count from this one.
};

/// A simulation between two ticks.
struct Saved {
  Scene scene;  ///< Its edits up to `progress.tick`, and its `settle`, matter only to a reset.
  Progress progress{};
  std::vector<ChunkDiff> chunks{};
  /// If set, it hands over the rest some at a time, so that they need not all be in memory.
  std::function<void(const std::function<void(std::vector<ChunkDiff>)>&)> more_chunks{};
  bool has_start = true;  ///< See Engine::has_start.
};

}  // namespace cairn::sim
