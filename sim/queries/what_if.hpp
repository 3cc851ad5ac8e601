#pragma once

#include "core/edits.hpp"
#include "sim/queries/trial.hpp"

// Questions that take some analysis of their own. Each does that in a trial, and so needs the originals only to read.
namespace cairn::sim {

/// It finishes every solve first. `is_thorough` looks again at the changed columns whose analysis has been let go, and
/// `was_never_solved` screens them all for solves too.
std::vector<Problem> find_problems(const Original& original, bool is_thorough, bool was_never_solved);

/// Works out what an edit would do, by the same screen and the same solves as a tick.
class WhatIf {
 public:
  /// The edit must pass its check.
  WhatIf(const Original& original, const Place& edit);

  /// Goes on until it has its answer, or has done about so much more. Returns whether it has.
  bool run(Solve::Work most);
  /// From now on the original may change, and this may run on any thread. Returns the bytes that it holds.
  std::size_t detach() { return trial_.detach(); }
  [[nodiscard]] const Forecast& forecast() const { return forecast_; }
  Forecast finish() {
    run(INT64_MAX);
    return forecast_;
  }

 private:
  /// Takes away what gives way. Returns false if that ends it.
  bool end_round();

  Trial trial_;
  std::set<std::pair<FailureKind, Box>> known_;
  Forecast forecast_;
  int rounds_ = 0;
  std::uint64_t last_check_ = 0;
  Solve::Work last_work_ = 0;
};

}  // namespace cairn::sim
