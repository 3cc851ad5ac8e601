#pragma once

#include "sim/engine/engine.hpp"

namespace cairn::formats {

/// Whether one tick's edits would hold far more of the world than its memory cap allows.
bool is_too_much_at_once(std::span<const sim::Edit> edits, const sim::Engine& simulation);

/// Applies edits in order and in little memory, each in as many ticks as it takes. Meanwhile no rule runs, so nothing
/// flows or burns, though what nothing holds still falls.
class Piecemeal {
 public:
  explicit Piecemeal(sim::Engine& simulation);

  void apply(const sim::Edit& edit);
  /// Lets the rules run again. In a paged world that is left to a server, which resumes as much as fits.
  void finish();

 private:
  void step(const sim::Edit& piece);

  sim::Engine& simulation_;
};

}  // namespace cairn::formats
