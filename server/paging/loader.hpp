#pragma once

#include <map>

#include "server/paging/background.hpp"
#include "server/source.hpp"
#include "server/work.hpp"
#include "sim/world/working_memory.hpp"

namespace cairn::server {

/// Brings columns of a paged world into memory before they are needed: their terrain in the background, and their
/// analysis a little in each tick. Nothing that is simulated depends on it. For the tick thread only.
class Loader {
 public:
  /// What may be done in each tick, and how many columns may be in the making.
  struct Budget {
    Work per_tick;
    std::size_t columns;
  };

  /// How far over its cap the memory may be for it to go on.
  enum class Need : std::uint8_t { usual, urgent };

  Loader(Source& source, Background& background, Budget budget);

  /// Renews the budget, less of it under a high load, and takes in the terrain that has been made.
  void begin_tick(double load);

  // Each of these returns whether it is done. If not, ask again in a later tick. Asking keeps columns in memory.
  bool load(sim::ColumnPos column, Need need = Need::usual);
  /// Does all that Engine::examine would.
  bool examine(sim::Survey& survey, Need need = Need::usual);
  bool examine(sim::ColumnPos column);

  /// Whether it has come to more than the memory can spare. It will then never be done.
  [[nodiscard]] bool is_too_large(const sim::Survey& survey) const;
  /// Whether it has come to little more than the surroundings of a few columns.
  static bool is_little(const sim::Survey& survey) { return survey.columns.size() <= 49; }

  /// All that it has done or begun.
  [[nodiscard]] Work work_done() const { return work_done_; }

 private:
  void spend(Work work);
  [[nodiscard]] bool is_short_of_memory(Need need) const;

  Source& source_;
  Background& background_;
  Budget budget_;
  Work left_ = 0, work_done_ = 0;
  mutable std::optional<std::size_t> bytes_;  ///< The source's, until the next tick or load. To count them is slow.
  std::set<sim::ColumnPos> given_up_;         ///< Of structures that were too large to examine for a watcher.
  int ticks_to_retry_ = 0;
  std::map<sim::ColumnPos, std::future<std::unique_ptr<sim::Column>>> making_;
};

}  // namespace cairn::server
