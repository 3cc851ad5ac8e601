#pragma once

#include "core/chunk.hpp"

namespace cairn::sim {

/// In cells a tick.
struct Velocity {
  double x = 0, y = 0, z = 0;

  bool operator==(const Velocity&) const = default;
};

/// How a world's fluids are moving. Any thread may ask, while the liquids are not taking their step.
class Currents {
 public:
  virtual ~Currents() = default;

  /// Zero for what is still, and for air, powders and solids.
  [[nodiscard]] virtual Velocity at(CellPos pos) const = 0;
  /// See Engine::map_flow.
  virtual void map(ChunkPos pos, Chunk& map) const = 0;
  /// The speed at which a cell of liquid runs toward one side, as it comes in from the other. 0 if it does not.
  [[nodiscard]] virtual double approach(MaterialId id, CellPos pos, CellPos toward) const = 0;
};

}  // namespace cairn::sim
