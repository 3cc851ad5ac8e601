#pragma once

#include "sim/simulation.hpp"

namespace cairn::store {

/// Whether one tick's edits would hold far more of the world than its memory cap allows.
bool is_too_much_at_once(std::span<const sim::Edit> edits, const sim::Simulation& simulation);

/// Applies edits in order and in little memory, each in as many ticks as it takes. Meanwhile no rule runs, so nothing
/// flows or burns, though what nothing holds still falls.
class Piecemeal {
 public:
  explicit Piecemeal(sim::Simulation& simulation);

  void apply(const sim::Edit& edit);
  /// Lets the rules run again. In a paged world that is left to a server, which resumes as much as fits.
  void finish();

 private:
  void step(const sim::Edit& piece);

  sim::Simulation& simulation_;
};

}  // namespace cairn::store
