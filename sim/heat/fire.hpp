#pragma once

#include "sim/tick/layers.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim {

/// Sets a cell alight if it can burn; otherwise returns it as it is.
Cell ignited(const Materials& materials, Cell cell);

/// Whether a flammable cell is unlit, dry and, if a liquid, open to the air.
bool can_catch(WorldReader& cells, CellPos pos, Cell cell);

/// Burning cells count down, light their neighbours by chance, give off smoke, and are put out by water.
/// All decide on the same state, and the writes are then applied in order of position.
class Fire final : public System {
 public:
  explicit Fire(const Materials& materials);

  [[nodiscard]] Reach reach() const override { return {1}; }
  void notice(const World& world, const Changes& changes) override;
  void step(const Tick& tick) override;
  [[nodiscard]] bool at_rest() const override { return awake_.empty(); }
  void list_pending(std::vector<ColumnPos>& columns) const override { awake_.list_columns(columns); }
  void list_awake(const World&, std::vector<ChunkPos>& chunks) const override { awake_.list_chunks(chunks); }

 private:
  void wake_if_burning(const World& world, const ChunkLayers& candidates);

  SoughtMaterials quenchers_, fuels_;
  WakeList awake_;
};

}  // namespace cairn::sim
