// Reads a tile's runs, and what they hold, from the cells.
#pragma once

#include "core/prefetch.hpp"
#include "sim/liquids/graph/tile.hpp"

namespace cairn::sim::hydro {

/// What one run holds of a liquid. Heights are in cells.
struct Holding {
  int held = 0, falling = 0;
  std::int16_t jam_low = 0, jam_high = 0;  ///< The tallest stack of full cells in the air, or the first of those.
  bool is_layered = false;                 ///< It has other liquids too, and must be read cell by cell.

  void add_stack(int low, int high) {
    falling += (high - low) * full_level;
    if (high - low > jam_high - jam_low) std::tie(jam_low, jam_high) = std::pair(low, high);
  }
};

struct TileSurvey {
  Layout layout;
  Extents extents;
  std::vector<Holding> holdings;
};

/// Its hatches must be up to date.
void survey_tile(const Tick& tick, MaterialId liquid, const Tile& tile, TileSurvey& found);

/// Sets the fields of a tile's runs that come from the cells. It must have the survey's layout.
void fill_runs(const World& world, MaterialId liquid, const TileSurvey& survey, Tile& tile);

/// The same for some rows, where only fluids have changed, at these heights. Returns false, and reads none, if a survey
/// would be quicker.
bool read_rows(const Tick& tick, MaterialId liquid, Tile& tile, RowMask rows, Heights heights);

/// The same for one run, cell by cell.
void read_run(const World& world, const Column& column, MaterialId liquid, RunRef run);

/// Whether none of a layer's cells has a variant, burns or is warm.
inline bool is_plain_layer(const Column& column, int y) {
  const Chunk& chunk = column.chunk(chunk_index(y));
  return chunk.is_ambient(within_chunk(y)) && chunk.is_zero({variant_plane, burn_plane}, within_chunk(y));
}

/// Whether a run holds nothing liquid but what `held` says.
inline bool is_simple(RunRef run) {
  return run[Node::falling] == 0 && run[Node::others] == 0 &&
         run[Node::roof] == static_cast<float>(run.run().top * full_level);
}

inline void prefetch_matter(const Column& column, int y, Lanes spots = {0, layer_cells}) {
  for (const Plane plane : {material_plane, level_plane})
    prefetch_layer(column.chunk(chunk_index(y)), plane, within_chunk(y), spots.first, spots.beyond);
}

}  // namespace cairn::sim::hydro
