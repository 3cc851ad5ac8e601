#pragma once

#include "sim/liquids/system/liquids.hpp"

namespace cairn::sim::hydro {

/// Reads the velocity of a cell from the links at its sides, or from the parcels in it.
class Velocities final : public Currents {
 public:
  Velocities(const World& world, const Liquids& liquids) : world_(world), liquids_(liquids) {}

  [[nodiscard]] Velocity at(CellPos pos) const override;
  void map(ChunkPos pos, Chunk& map) const override;
  [[nodiscard]] double approach(MaterialId id, CellPos pos, CellPos toward) const override;

 private:
  const World& world_;
  const Liquids& liquids_;
};

}  // namespace cairn::sim::hydro
