#pragma once

#include "sim/heat/conduction.hpp"
#include "sim/scene/rule_table.hpp"
#include "sim/tick/layers.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim {

/// Spreads a scene's graded quantity, by conduction.
class Spread final : public System {
 public:
  /// The table must be valid.
  Spread(const RuleTable& table, const Materials& materials);

  [[nodiscard]] Reach reach() const override { return {2}; }
  void notice(const World& world, const Changes& changes) override;
  void step(const Tick& tick) override;
  [[nodiscard]] bool at_rest() const override { return changed_.empty(); }
  void list_pending(std::vector<ColumnPos>& columns) const override { changed_.list_columns(columns); }
  void list_awake(const World&, std::vector<ChunkPos>& chunks) const override { changed_.list_chunks(chunks); }

 private:
  /// Pins sources and sinks, and takes back the steps that lose their roll. Returns whether any did.
  bool amend(const Tick& tick, const Chunk& chunk, Conducted& layer) const;

  HeatTables tables_;
  std::vector<MaterialId> sources_;
  std::bitset<256> free_;  ///< The carriers whose value is not held.
  Odds odds_;
  WakeList changed_;
};

/// From 0 to 1.
inline double quantity_at(const World& world, CellPos pos) {
  const int stored = world.chunk(chunk_of(pos)).at(quantity_planes, spot_of(pos.x, pos.z), within_chunk(pos.y));
  return static_cast<double>(stored) / whole_quantity;
}

}  // namespace cairn::sim
