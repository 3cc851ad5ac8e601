#pragma once

#include <functional>

#include "sim/tick/tick.hpp"

namespace cairn::sim {

/// A layer's values after a step, on their way into the world.
struct Conducted {
  CellPos corner;
  HeatPlanes values;
};

/// A system's say in a step of conduction, beyond its tables. Both are called in parallel, for different chunks.
struct ConductionHooks {
  /// Whether a layer may change though it and all around it are at zero.
  std::function<bool(const Chunk&, int y)> has_source = [](const Chunk&, int) { return false; };
  /// Takes the index of the chunk among those that are awake.
  std::function<void(std::size_t, const Chunk&, Conducted&)> amend = [](std::size_t, const Chunk&, Conducted&) {};
};

/// The layers of a chunk that may have a value other than zero beside them, or within `reach` above or below. Those at
/// an edge that supplies one all may.
LayerMask layers_near_values(const World& world, ChunkPos pos, const HeatTables& tables, int reach);

/// Moves each cell's value toward those of its neighbours, and toward zero. All cells are judged on the same state.
void conduct(const Tick& tick, const std::vector<ChunkLayers>& awake, const HeatTables& tables,
             const ConductionHooks& hooks = {});

}  // namespace cairn::sim
