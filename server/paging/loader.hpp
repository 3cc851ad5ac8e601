#pragma once

#include <map>

#include "server/paging/background.hpp"
#include "server/source.hpp"
#include "server/work.hpp"
#include "server/working_memory.hpp"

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

  Loader(Source& source, Background& background, Budget budget);

  /// Renews the budget, and takes in the terrain that has been made.
  void begin_tick();

  // Each of these returns whether it is done. If not, ask again in a later tick. Asking keeps columns in memory.
  bool load(sim::ColumnPos column);
  /// Does all that Simulation::examine would.
  bool examine(sim::Survey& survey);
  bool examine(sim::ColumnPos column);

  /// All that it has done or begun.
  [[nodiscard]] Work work_done() const { return work_done_; }
  /// What is in use takes so much memory that nothing more is loaded.
  [[nodiscard]] bool is_short_of_memory() const;

 private:
  void spend(Work work);

  Source& source_;
  Background& background_;
  Budget budget_;
  Work left_ = 0, work_done_ = 0;
  std::map<sim::ColumnPos, std::future<std::unique_ptr<sim::Column>>> making_;
};

}  // namespace cairn::server
