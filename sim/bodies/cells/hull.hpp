#pragma once

#include "sim/bodies/shape/body.hpp"

namespace cairn::sim::rigid {

/// A body as liquid sees it.
struct Hull {
  explicit Hull(std::span<const StandIn> stand_ins);

  [[nodiscard]] const Box& box() const { return walls.box(); }
  [[nodiscard]] bool covers(CellPos pos) const { return walls.has(pos) || hold.has(pos); }

  BitGrid walls;
  BitGrid hold;  ///< The cells that have walls all round them in their layer, and a floor.
};

}  // namespace cairn::sim::rigid
