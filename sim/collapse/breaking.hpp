#pragma once

#include "sim/collapse/falling.hpp"

namespace cairn::sim {

/// Acts on what the analysis found: breaks what is overloaded, tips what leans, slides what is pushed, and drops what
/// nothing holds.
class Breaking final : public DrivenSystem {
 public:
  /// When its turn comes, the cells must be as they were when the plan was made. Whoever makes that keeps the world
  /// awake for it.
  Breaking(const std::optional<CollapsePlan>& plan, Falling& falling) : plan_(plan), falling_(falling) {}

  void step(const Tick& tick) override;

 private:
  const std::optional<CollapsePlan>& plan_;
  Falling& falling_;
};

}  // namespace cairn::sim
