#pragma once

#include "sim/oozes/ooze.hpp"
#include "sim/tick/object_system.hpp"

namespace cairn::sim {

/// Moves a world's oozes. They plan in parallel, and move in order of id.
class Oozes final : public ObjectSystem<Ooze> {
 public:
  /// The particles that may move in a tick, with so many more for each ooze. Beyond that, the largest take turns.
  static constexpr int budget = 10240, cost_of_head = 64;

  using ObjectSystem::ObjectSystem;
  void step(const Tick& tick) override;

 private:
  struct Turn {
    ObjectId id;
    ObjectRow<Ooze>* row;
    std::uint64_t number;
  };

  /// The oozes that are awake and may move in this tick.
  std::vector<Turn> deal_turns(std::uint64_t tick);
};

}  // namespace cairn::sim
