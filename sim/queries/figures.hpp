#pragma once

#include <optional>
#include <vector>

#include "sim/structure/structure.hpp"

namespace cairn::sim {

/// What the analysis says of one block. docs/structure.md defines each figure.
struct BlockFigures {
  int generation = -1;  ///< -1 if nothing holds it.
  Fixed load = 0, utilisation = 0, stress = 0;

  bool operator==(const BlockFigures&) const = default;
};

/// For each block of a stack, from the lowest. Read from the kept loads; nothing is analysed afresh.
std::vector<BlockFigures> figures_of(const Stack& stack);

/// Nothing for a cell that is neither solid nor powder.
std::optional<BlockFigures> figures_at(const World& world, const Structure& structure, CellPos pos);

/// Each block's utilisation in hundredths, up to 255, in the level plane of `map`.
void map_utilisation(const Structure& structure, ChunkPos pos, Chunk& map);

}  // namespace cairn::sim
