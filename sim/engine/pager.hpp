#pragma once

#include <unordered_set>

#include "sim/engine/phases.hpp"

namespace cairn::sim {

/// Keeps a simulation within its memory. It is the only part of the engine that knows whether a world pages. One that
/// is made on demand does from the start, and any other once it has outgrown its cap, so a world that fits pays
/// nothing.
///
/// The systems of a paged world hear nothing of a column until something changes in it or beside it. That is safe
/// because terrain is at rest, and so is a saved column unless the save lists it as pending.
class Pager {
 public:
  /// What was used or changed within so many ticks is spared. It is longer than any system waits between its steps.
  static constexpr std::uint64_t recent_ticks = 8;

  struct Policy {
    std::size_t cap;
    bool has_swap;
    bool keeps_trouble;  ///< What is about to fall must stay analysed.
  };

  Pager(World& world, Structure& structure, std::span<const Phase> phases, Workers& workers, Policy policy);

  [[nodiscard]] bool is_paging() const { return is_paging_; }
  /// The memory of the cells and what is worked out from them: all of it, or that of one column.
  [[nodiscard]] std::size_t bytes(std::optional<ColumnPos> column = std::nullopt) const;
  /// The columns of a paged world that changed in the last few ticks.
  [[nodiscard]] std::set<ColumnPos> changing() const;

  /// Keeps the world within its cap, as far as that is not in use. Each tick does this, so call it only while none
  /// runs.
  void tend();
  /// Evicts at once, down to this cap. Returns false if it stopped short, having swapped out as many as it might.
  bool trim(std::size_t cap, bool spare_recent, int most_swapped = INT32_MAX);

 private:
  friend class Engine;

  void start();
  void set_time(std::uint64_t tick);
  /// Has the systems meet the columns around these changes, before they hear of them.
  void introduce(const Changes& changes);
  /// Makes room after some chunks of a save were loaded. Returns what the systems must hear of them.
  Changes after_loading(Changes changes);
  /// Returns whether the column will be introduced again, which it is not while something near it is changing.
  bool forget(ColumnPos column);

  World& world_;
  Structure& structure_;
  std::span<const Phase> phases_;
  Workers& workers_;
  Policy policy_;
  bool is_paging_ = false;
  std::uint64_t now_ = 0, pruned_at_ = 0, trim_wait_ = 0;
  std::unordered_set<ColumnPos, PosHash> introduced_;
  std::unordered_map<ColumnPos, std::uint64_t, PosHash> changed_at_;
};

}  // namespace cairn::sim
