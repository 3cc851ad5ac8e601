#pragma once

#include <set>

#include "sim/liquids/motion/levelling.hpp"
#include "sim/liquids/motion/moving.hpp"
#include "sim/liquids/system/notices.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim::hydro {

/// All that is kept of one liquid.
struct Liquid {
  Liquid(const Materials& materials, MaterialId id) : sheet(materials, id) {}

  Sheet sheet;
  Jets jets;
  Notices notices;
  std::set<ColumnPos> damp;   ///< Those that may have a film to soak away.
  std::vector<Tile*> moving;  ///< The tiles that took this tick's step.
};

/// Moves liquids, as shallow water. They take their steps in turn, and each sees the others as they then lie: the
/// heavier as its bed, and the lighter as a weight on it. motion/moving.cpp has the order of a step.
class Liquids final : public System {
 public:
  static constexpr std::uint64_t ticks_per_forcing = 2, ticks_per_levelling = 4, ticks_per_soaking = 32;

  explicit Liquids(const World& world);

  [[nodiscard]] Reach reach() const override { return Reach::connected(); }
  void notice(const World& world, const Changes& changes) override;
  void start(const Tick& tick) override;
  void step(const Tick& tick) override;
  [[nodiscard]] bool at_rest() const override;
  void list_pending(std::vector<ColumnPos>& columns) const override;
  void list_awake(const World& world, std::vector<ChunkPos>& chunks) const override;
  void save(StateWriter& writer) const override;
  void restore(StateReader& reader, const World& world) override;
  [[nodiscard]] std::uint64_t hash(std::uint64_t so_far, Workers& workers) const override;
  void forget(const World& world, ColumnPos column, bool met_again) override;
  [[nodiscard]] std::size_t bytes(std::optional<ColumnPos> column) const override;

  /// Those that the world has ever held.
  [[nodiscard]] const std::map<MaterialId, Liquid>& all() const { return liquids_; }
  /// For the phases that follow, which empty them.
  std::vector<DisplacedGas>& displaced() { return displaced_; }
  std::vector<CellPos>& films() { return films_; }

 private:
  Liquid& liquid_of(MaterialId id) { return liquids_.try_emplace(id, materials_, id).first->second; }
  /// Tells all liquids but one that it has written to a column.
  void tell_others(const Liquid& writer, ColumnPos column, const Box& bounds);
  void fly(const Tick& tick, Liquid& liquid);
  void step(const Tick& tick, Liquid& liquid);
  void force(const Tick& tick);
  void level(const Tick& tick);

  const Materials& materials_;
  SoughtMaterials placed_;
  std::map<MaterialId, Liquid> liquids_;
  Unlevelled unlevelled_;
  std::vector<DisplacedGas> displaced_;
  std::vector<CellPos> films_;
};

}  // namespace cairn::sim::hydro
