#pragma once

#include "sim/tick/layers.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim {

/// A system that follows heat, and so takes its steps when conduction does.
class ThermalSystem : public System {
 public:
  static constexpr int ticks_per_step = 4;

  [[nodiscard]] Reach reach() const override { return {2}; }
  [[nodiscard]] bool at_rest() const override { return changed_.empty(); }
  void list_pending(std::vector<ColumnPos>& columns) const override { changed_.list_columns(columns); }
  void list_awake(const World&, std::vector<ChunkPos>& chunks) const override { changed_.list_chunks(chunks); }

 protected:
  void add_changes(const Changes& changes);
  void keep_awake(ChunkPos chunk, LayerMask layers) { changed_.add(chunk, layers); }
  /// The layers in and next to the changes since the last step, and `gap` more above and below. None between steps.
  std::vector<ChunkLayers> take_awake(const Tick& tick, int gap = 0);

 private:
  WakeList changed_;
};

/// Heat passes between cells that share a face, and ebbs toward the ambient. All cells are judged on the same state.
class Conduction final : public ThermalSystem {
 public:
  explicit Conduction(const Materials& materials) : tables_(materials) {}

  void notice(const World& world, const Changes& changes) override;
  void step(const Tick& tick) override;

 private:
  HeatTables tables_;
  bool ever_warm_ = false;
};

}  // namespace cairn::sim
