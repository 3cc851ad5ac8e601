#pragma once

#include <unordered_map>

#include "sim/tick/layers.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim {

/// A system about a few materials. It keeps an index of the layers that hold them, and so costs nothing elsewhere.
class MaterialWatch : public System {
 public:
  [[nodiscard]] Reach reach() const override { return {2}; }
  void notice(const World& world, const Changes& changes) override;
  [[nodiscard]] bool at_rest() const override { return changed_.empty() && awake_.empty(); }
  void list_pending(std::vector<ColumnPos>& columns) const override {
    for (const WakeList* list : {&changed_, &awake_, &stale_}) list->list_columns(columns);
  }
  void list_awake(const World& world, std::vector<ChunkPos>& chunks) const override;
  void meet(const World& world, std::span<const ColumnPos> columns) override;
  void forget(const World& world, ColumnPos column, bool met_again) override;

 protected:
  void seek(MaterialId id) { sought_.seek(id); }
  [[nodiscard]] const std::vector<MaterialId>& sought() const { return sought_.placed(); }
  /// The layers that hold a sought material and were kept awake, or are within this many steps of a change.
  std::vector<ChunkLayers> take_awake(const Tick& tick, int reach = 1);
  void keep_awake(ChunkPos chunk, LayerMask layers) { awake_.add(chunk, layers); }

 private:
  void update_index(const Tick& tick);
  [[nodiscard]] LayerMask indexed(const ChunkLayers& layers) const;

  SoughtMaterials sought_;
  std::unordered_map<ChunkPos, LayerMask, PosHash> index_;
  WakeList changed_, awake_;
  WakeList stale_;  ///< Those of the changed layers in which a sought material may have come or gone.
};

}  // namespace cairn::sim
