#pragma once

#include "sim/bodies/cells/spill.hpp"
#include "sim/bodies/shape/body.hpp"

namespace cairn::sim::rigid {

/// Puts blocks into the cells, and finds room for what was there. Only what finds none in the whole height of the world
/// nearby is lost, by the ledger.
class Placer {
 public:
  explicit Placer(World& world) : world_(world), cells_(world), spill_(world) {}

  /// Into the nearest cell that has no solid or, for a powder, no block.
  void place(const Vec& point, Cell block);
  /// Breaks it first, and enters that in the ledger.
  void crumble(const Debris& debris);
  /// Whether a solid could go there.
  [[nodiscard]] bool is_free(CellPos pos) { return !is_solid(cells_.material(pos)); }
  void finish();

 private:
  /// One whose material is below `beyond`.
  std::optional<CellPos> find_room(const Vec& point, MaterialId beyond);
  void put(const Vec& point, Cell cell, MaterialId beyond);

  World& world_;
  WorldReader cells_;
  Spill spill_;
  std::vector<PlacedCell> pushed_powder_;
};

}  // namespace cairn::sim::rigid
