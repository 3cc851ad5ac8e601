#pragma once

#include <array>
#include <vector>

#include "sim/tick/system.hpp"

namespace cairn::sim {

/// Moves gases and powders, and sinks liquids through one another. Each awake tile is swept from the bottom up, two
/// layers at a time.
///
/// The step at a height sleeps once it has found nothing to do, at any roll, on the cells as they still are. Aligned
/// and shifted tiles keep separate lists, so a cell sleeps only after both of its pairings were tried.
class Flow final : public System {
 public:
  explicit Flow(const Materials& materials);

  [[nodiscard]] Reach reach() const override { return {1}; }
  void notice(const World& world, const Changes& changes) override;
  void step(const Tick& tick) override;
  [[nodiscard]] bool at_rest() const override { return awake_[0].layers.empty() && awake_[1].layers.empty(); }
  void list_pending(std::vector<ColumnPos>& columns) const override {
    for (const Steps& steps : awake_) steps.layers.list_columns(columns);
  }
  void list_awake(const World&, std::vector<ChunkPos>& chunks) const override {
    for (const Steps& steps : awake_) steps.layers.list_chunks(chunks);
  }

 private:
  /// Nothing leaves its pair of rows in a step, so a tile's rows sleep as its layers do.
  struct Steps {
    WakeList layers;
    ColumnMap<RowMask> rows;  ///< For each tile that has layers awake.
  };

  FlowTables tables_;
  SoughtMaterials loose_;
  std::array<Steps, 2> awake_;  ///< Aligned, shifted.
};

}  // namespace cairn::sim
