#pragma once

#include <functional>

#include "sim/bodies/cells/spill.hpp"
#include "sim/bodies/shape/body.hpp"

namespace cairn::sim::rigid {

/// Puts blocks into the cells, and finds room for what was there. A block goes through a wall only if there is no room
/// on its own side. Fluid never does: it is then lost, by the ledger.
class Placer {
 public:
  /// The solids of which `is_own` is true are no walls.
  explicit Placer(World& world, std::function<bool(CellPos)> is_own = {})
      : world_(world), cells_(world), spill_(world), is_own_(std::move(is_own)) {}

  /// Into the nearest cell that has no solid or, for a powder, no block.
  void place(const Vec& point, Cell block);
  /// Breaks it first, and enters that in the ledger.
  void crumble(const Debris& debris);
  /// Whether a solid could go there.
  [[nodiscard]] bool is_free(CellPos pos) { return !is_solid(cells_.material(pos)); }
  void finish();

 private:
  bool is_wall(CellPos pos) { return !is_free(pos) && !(is_own_ && is_own_(pos)) && !cells_.at(pos).stands_in(); }
  /// Finds a cell whose material is below `beyond`.
  std::optional<CellPos> find_room(const Vec& point, MaterialId beyond);
  std::optional<CellPos> search(const Vec& point, bool passes_walls, const std::function<bool(CellPos)>& ends);
  /// Adds it to cells that hold some of the same. Returns the units that are left.
  int top_up(const Vec& point, Cell fluid);
  void put(const Vec& point, Cell cell, MaterialId beyond);

  World& world_;
  WorldReader cells_;
  Spill spill_;
  std::function<bool(CellPos)> is_own_;
  std::vector<PlacedCell> pushed_powder_;
};

}  // namespace cairn::sim::rigid
