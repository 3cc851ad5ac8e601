#pragma once

#include "sim/structure/solver/region.hpp"
#include "sim/world/world.hpp"

// Writing the marks of sim/world/verdicts.hpp. Only the judged blocks of a region are marked.
namespace cairn::sim {

/// A block that has changed since the region was copied is left as it is.
void write_marks(World& world, Workers& workers, const Region& region, std::span<const float> utilisations);
/// Where there is none yet.
void mark_as_pending(World& world, Workers& workers, const Region& region);
void clear_marks(World& world, Workers& workers, const Region& region);
/// Of blocks that have gone.
void clear_stale_marks(World& world, ColumnPos column, const WeightChange& change);

}  // namespace cairn::sim
