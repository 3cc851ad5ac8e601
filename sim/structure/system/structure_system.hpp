#pragma once

#include "sim/scene.hpp"
#include "sim/structure/equilibrium/equilibrium.hpp"
#include "sim/structure/failures/collapse_plan.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim {

/// A rule table can change every block in every tick. So where nothing collapses, nothing is solved until someone asks.
inline bool solves_as_it_goes(const Scene& scene) { return scene.collapse || scene.rules.rules.empty(); }

/// Brings the analysis up to date, once for all of a tick's changes, does the tick's share of the solves, and reports
/// what must give way in the next.
class StructureSystem final : public System {
 public:
  /// `impacts` and `burdens` are those of each tick, when its turn comes. So are the `unfinished` boxes, in which it
  /// sees only some of the blocks. Nothing that touches those is solved or gives way.
  StructureSystem(const Scene& scene, Structure& structure, Equilibrium& equilibrium, const Impacts& impacts,
                  const Burdens& burdens, const std::vector<Box>& unfinished);

  /// None while there is no new trouble. It is made from the cells and the verdicts, and so is not saved.
  [[nodiscard]] const std::optional<CollapsePlan>& plan() const { return plan_; }

  [[nodiscard]] Reach reach() const override { return Reach::connected(); }
  void notice(const World& world, const Changes& changes) override;
  void start(const Tick& tick) override;
  void step(const Tick& tick) override;
  [[nodiscard]] bool at_rest() const override { return !plan_ && equilibrium_.at_rest(); }
  void list_pending(std::vector<ColumnPos>& columns) const override;
  void list_awake(const World& world, std::vector<ChunkPos>& chunks) const override;
  void save(StateWriter& writer) const override { equilibrium_.save(writer); }
  void restore(StateReader& reader, const World&) override { equilibrium_.restore(reader); }
  [[nodiscard]] std::uint64_t hash(std::uint64_t so_far, Workers&) const override { return equilibrium_.hash(so_far); }
  [[nodiscard]] std::size_t bytes(std::optional<ColumnPos> column) const override;

 private:
  void screen(const Tick& tick);
  void make_plan(Workers& workers);

  Structure& structure_;
  Equilibrium& equilibrium_;
  const Impacts& impacts_;
  const Burdens& burdens_;
  const std::vector<Box>& unfinished_;
  bool collapses_, has_rule_table_, solves_;
  SoughtMaterials breakable_;
  std::optional<CollapsePlan> plan_;
};

}  // namespace cairn::sim
