#pragma once

#include "sim/structure/failures/collapse_plan.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim {

/// Acts on what the analysis found: breaks what is overloaded, slides what is pushed, and makes bodies of what leans
/// and of what nothing holds.
class Breaking final : public DrivenSystem {
 public:
  /// When its turn comes, the cells must be as they were when the plan was made. Whoever makes that keeps the world
  /// awake for it.
  explicit Breaking(const std::optional<CollapsePlan>& plan) : plan_(plan) {}

  void start(const Tick& tick) override;
  void step(const Tick& tick) override;
  void restore(StateReader& reader, const World& world) override;

 private:
  /// Loose cells that belong to no body, as a world that has been migrated has them.
  struct InFlight {
    std::vector<Run> runs;
    int speed = 0;  ///< Downward, in cells a second.

    static void fields(auto& self, auto& archive) { archive(self.runs, self.speed); }
  };

  const std::optional<CollapsePlan>& plan_;
  std::vector<InFlight> in_flight_;
};

}  // namespace cairn::sim
