#pragma once

#include <optional>
#include <vector>

#include "core/stress_map.hpp"
#include "sim/structure/structure.hpp"
#include "sim/world/world_reader.hpp"

namespace cairn::sim {

/// What the analysis says of one block. docs/structure.md defines each figure.
struct BlockFigures {
  int generation = -1;  ///< -1 if nothing holds it.
  Fixed load = 0, utilisation = 0, stress = 0;

  bool operator==(const BlockFigures&) const = default;
};

/// Reads the kept loads; nothing is analysed afresh. It works out a stack's figures once for all of its blocks, and is
/// good until the analysis next changes.
class FigureReader {
 public:
  FigureReader(const World& world, const Structure& structure) : cells_(world), structure_(structure) {}

  /// Nothing for a cell that is neither solid nor powder.
  std::optional<BlockFigures> at(CellPos pos);

 private:
  WorldReader cells_;
  const Structure& structure_;
  const Stack* stack_ = nullptr;
  std::vector<BlockFigures> figures_;
};

inline std::optional<BlockFigures> figures_at(const World& world, const Structure& structure, CellPos pos) {
  return FigureReader(world, structure).at(pos);
}

StressMap map_stress(const Structure& structure, ChunkPos pos);

}  // namespace cairn::sim
