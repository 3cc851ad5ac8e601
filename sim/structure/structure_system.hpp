#pragma once

#include "sim/scene.hpp"
#include "sim/structure/failures/collapse_plan.hpp"
#include "sim/structure/structure.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim {

/// Brings the analysis up to date, once for all of a tick's changes, and reports what must give way in the next.
class StructureSystem final : public System {
 public:
  /// `impacts` are those of each tick, when its turn comes.
  StructureSystem(const Scene& scene, Structure& structure, const Impacts& impacts);

  /// None while there is no new trouble. It is made from the cells, and so is not saved.
  [[nodiscard]] const std::optional<CollapsePlan>& plan() const { return plan_; }

  [[nodiscard]] Reach reach() const override { return Reach::connected(); }
  void notice(const World& world, const Changes& changes) override;
  void start(const Tick& tick) override;
  void step(const Tick& tick) override;
  [[nodiscard]] bool at_rest() const override { return !plan_; }
  void list_pending(std::vector<ColumnPos>& columns) const override;
  void list_awake(const World& world, std::vector<ChunkPos>& chunks) const override;
  [[nodiscard]] std::size_t bytes(std::optional<ColumnPos> column) const override;

 private:
  void update(const Tick& tick);

  Structure& structure_;
  const Impacts& impacts_;
  bool collapses_, has_rule_table_;
  SoughtMaterials breakable_;
  std::optional<CollapsePlan> plan_;
};

}  // namespace cairn::sim
