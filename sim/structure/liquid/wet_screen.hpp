#pragma once

#include <unordered_set>

#include "sim/kernels/kernels.hpp"
#include "sim/structure/liquid/wet_faces.hpp"

namespace cairn::sim {

/// Some spots of a column, from one height to another.
struct WetPatch {
  Footprint spots;
  int lowest = INT32_MAX, highest = INT32_MIN;

  void add(const Footprint& more, int low, int high) {
    spots |= more;
    lowest = std::min(lowest, low);
    highest = std::max(highest, high);
  }
};

/// Finds the blocks that need a solve because of liquid. It is good until the cells change.
class WetScreen {
 public:
  WetScreen(const World& world, const Kernels& kernels) : world_(world), kernels_(kernels), heads_(world) {}

  /// Where blocks have come or gone: looks at the wet faces of the walls that they are in, if those were never solved.
  void screen_walls(ColumnPos column, const WeightChange& change);
  /// Where cells have become, or ceased to be, full of liquid: looks at all that feels their head.
  void screen_heads(ColumnPos column, const WetPatch& patch) { screen(column, patch, true); }

  /// A block may be named twice.
  std::vector<CellPos> take_found() { return std::move(found_); }

 private:
  /// Whether there may be liquid at a height, in a column or behind any wall that goes from it toward a side.
  [[nodiscard]] bool may_be_wet_toward(ColumnPos pos, CellPos side, int y) const;
  void screen(ColumnPos pos, const WetPatch& patch, bool has_new_head);
  // If the head has changed, `old_surface` is the highest that the liquid may have been.
  void look_at(CellPos cell, CellPos step, std::optional<int> old_surface);
  void look_at_block(CellPos block, CellPos step, std::optional<int> old_surface);
  void follow_under_roofs(CellPos pos);

  const World& world_;
  const Kernels& kernels_;
  Heads heads_;
  std::unordered_set<const Heads::Run*> followed_;
  std::vector<CellPos> found_;
};

}  // namespace cairn::sim
