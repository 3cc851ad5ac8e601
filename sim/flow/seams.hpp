#pragma once

#include "sim/tick/system.hpp"

namespace cairn::sim {

/// Lets gases and powders slide and spread across the world's open and wrapping edges, which the flow kernels see as
/// walls. The edges along x and those along z take turns, so each pair of cells is met every other tick, as it is
/// inside.
class Seams final : public System {
 public:
  explicit Seams(const Materials& materials);

  [[nodiscard]] Reach reach() const override { return {1}; }
  void notice(const World& world, const Changes& changes) override;
  void step(const Tick& tick) override;
  [[nodiscard]] bool at_rest() const override { return awake_[0].empty() && awake_[1].empty(); }
  void list_pending(std::vector<ColumnPos>& columns) const override {
    for (const WakeList& list : awake_) list.list_columns(columns);
  }
  void list_awake(const World&, std::vector<ChunkPos>& chunks) const override {
    for (const WakeList& list : awake_) list.list_chunks(chunks);
  }

 private:
  FlowTables tables_;
  SoughtMaterials loose_;
  std::array<WakeList, 2> awake_;  ///< For east and west, and for south and north.
};

}  // namespace cairn::sim
