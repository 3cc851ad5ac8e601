#pragma once

#include "formats/world/history.hpp"

namespace cairn::formats {

/// Whether one tick's edits would hold far more of the world than its memory cap allows.
bool is_too_much_at_once(std::span<const sim::Edit> edits, const sim::Engine& simulation);

/// Applies edits in order and in little memory, each in as many ticks as it takes. Meanwhile no rule runs, so nothing
/// flows or burns, though what nothing holds still falls.
class Piecemeal {
 public:
  Piecemeal(sim::Engine& simulation, History& history);

  void apply(const sim::Edit& edit, sim::Terms terms);
  /// Lets the rules run again. In a paged world that is left to a server, which resumes as much as fits.
  void finish();

 private:
  /// Returns false if the cells were not as expected.
  bool step(const sim::Edit& piece, const sim::Terms& terms = {});

  sim::Engine& simulation_;
  History& history_;
};

}  // namespace cairn::formats
