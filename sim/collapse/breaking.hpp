#pragma once

#include "sim/collapse/falling.hpp"

namespace cairn::sim {

/// Acts on what the analysis found: breaks what is overloaded, tips what leans, and drops what nothing holds.
class Breaking final : public System {
 public:
  /// When its turn comes, the cells must be as they were when the plan was made. Whoever makes that keeps the world
  /// awake for it.
  Breaking(const std::optional<CollapsePlan>& plan, Falling& falling) : plan_(plan), falling_(falling) {}

  [[nodiscard]] Reach reach() const override { return Reach::connected(); }
  void notice(const World&, const Changes&) override {}
  void step(const Tick& tick) override;
  [[nodiscard]] bool at_rest() const override { return true; }
  void list_pending(std::vector<ColumnPos>&) const override {}
  void list_awake(const World&, std::vector<ChunkPos>&) const override {}

 private:
  const std::optional<CollapsePlan>& plan_;
  Falling& falling_;
};

}  // namespace cairn::sim
