#pragma once

#include "sim/automata/judge.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim {

/// Runs a scene's rule table. All cells are judged on the same state, and then changed.
class Automaton final : public System {
 public:
  /// The table must be valid. Throws std::invalid_argument if it could fill a world that is too large for that.
  Automaton(const RuleTable& table, const World& world);

  [[nodiscard]] Reach reach() const override { return {2}; }
  void notice(const World& world, const Changes& changes) override;
  void step(const Tick& tick) override;
  [[nodiscard]] bool at_rest() const override { return changed_.empty() && awake_.empty(); }
  void list_pending(std::vector<ColumnPos>& columns) const override {
    for (const WakeList* list : {&changed_, &awake_}) list->list_columns(columns);
  }
  void list_awake(const World& world, std::vector<ChunkPos>& chunks) const override;

 private:
  /// The world's layers that are awake, or in sight of a change. In order.
  [[nodiscard]] std::vector<ChunkLayers> due(const Borders& borders) const;

  CompiledRules rules_;
  bool tests_quantity_ = false;
  WakeList changed_, awake_;
};

}  // namespace cairn::sim
