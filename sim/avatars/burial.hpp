#pragma once

#include "core/edits.hpp"
#include "sim/avatars/footings.hpp"

/// The ways out for an avatar that is buried. None leads through a block that was there before, so that no player gets
/// through a roof or a wall by burying itself.
namespace cairn::sim {

/// The cells that an edit is about to fill with solids or powder.
class Filling {
 public:
  Filling(const Edit& edit, const Materials& materials);

  [[nodiscard]] bool empty() const { return !hull_; }
  [[nodiscard]] bool covers(CellPos pos) const;
  [[nodiscard]] bool covers_any(const Box& box) const;

 private:
  std::optional<Box> hull_;
  std::vector<CellPos> cells_;  ///< In order. With none, it is all of the hull.
};

/// Before the edit: where an avatar that it covers should go, if a step would not find that. Its author's own goes up
/// if it can, since a shove to the side in each tick would outrun its legs.
std::optional<Point> way_out_of(const Filling& filling, const Walker& walker, bool is_author, WorldFootings& ground);

/// Whether the cell of its feet or of its head is a block.
bool is_walled_in(Point soles, WorldFootings& ground);
/// For where an operator puts one: that place, or else the first above it that is not walled in.
Point surface_above(Point soles, WorldFootings& ground);

/// For one that its step left buried: to the middle of its cell if that is free, and otherwise a cell up, if only
/// powder and bodies are in the way.
Point dig_out(const Walker& walker, WorldFootings& ground);

}  // namespace cairn::sim
