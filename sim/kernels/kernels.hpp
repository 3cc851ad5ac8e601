#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/chunk.hpp"
#include "sim/grid/tally.hpp"
#include "sim/kernels/elastic.hpp"
#include "sim/kernels/shallow.hpp"
#include "sim/materials/materials.hpp"

namespace cairn::sim {

/// What a layer may hold, so that a step runs only the passes that can have work. Each of the first few liquids has a
/// bit of its own, because one of them alone leaves a step nothing to do.
enum Contents : std::uint8_t { light_gas = 1, powder = 2, other_fluid = 4, first_lone_liquid = 8 };

/// A gas spreads only down a step of this many units. A light one would otherwise thin out to nothing at once.
inline constexpr int least_heavy_gas_step = 4, least_light_gas_step = 32;
/// Of 256. Below certainty, so that grains do not all run the way the parity points.
inline constexpr int slide_odds = 160;

/// The materials' properties, in the form that kernels look them up in. Solids read as 0.
struct FlowTables {
  using Table = std::array<std::uint8_t, 256>;

  explicit FlowTables(const Materials& materials);
  /// Spreads each gas's fractional fade evenly over the ticks.
  void begin_tick(const Materials& materials, std::uint64_t tick);

  Table contents{};
  Table rank{};
  Table fluidity{};  ///< It moves sideways when a random byte is at most this.
  Table fade{};      ///< 0 if it never fades, else one more than the units it loses in this tick.
  int pages = 0;     ///< The 16-entry pages in use.
  MaterialId first_liquid = 0, first_powder = 0;
};

/// Whole pairs of rows, as the spots from `first` up to `beyond`. Nothing in a step of flow moves out of its pair of
/// rows.
struct Rows {
  static constexpr int pair_cells = 2 * chunk_edge;

  int first = layer_cells, beyond = 0;

  /// The least that hold all of these, of which there must be one.
  static Rows around(RowMask rows) {
    return {(std::countr_zero(rows.bits) & ~1) * chunk_edge,
            (chunk_edge - (std::countl_zero(rows.bits) & ~1)) * chunk_edge};
  }
  [[nodiscard]] RowMask mask() const {
    return {first < beyond ? bit_range(chunk_index(first), chunk_index(beyond) - 1) : 0};
  }
  [[nodiscard]] Rows joined(Rows other) const { return {std::min(first, other.first), std::max(beyond, other.beyond)}; }
};

/// One layer of a tile, copied out of the world to be worked on.
struct FlowLayer {
  alignas(64) std::array<std::array<std::uint8_t, layer_cells>, cell_planes.size()> planes;
  std::uint8_t contents = 0;
  Rows rows;  ///< All that hold loose matter, or did since it was read. So one drip does not cost a whole layer.
  int depth = variant_plane;  ///< The planes from this one on are all zero, and are not filled in.
};

struct StepInput {
  const FlowTables* tables = nullptr;
  const std::uint8_t* noise = nullptr;  ///< `step_noise_bytes` random bytes.
  bool x_first = false;
  bool may_rise = false;  ///< True for every other layer, or a bubble would ride the sweep to the top in one tick.
  Tally* faded = nullptr;
};
inline constexpr int step_noise_bytes = 2 * layer_cells;
/// A stretch of one table of random bytes.
const std::uint8_t* step_noise(Roll roll);

struct StepResult {
  bool busy = false;  ///< Something moved, or could have with another roll or parity.
  bool moved_lower = false, moved_upper = false;
};

struct LayerDifference {
  Footprint cells, blocks, liquid;  ///< The last two as in WeightChange.
  std::array<bool, cell_planes.size()> planes{};
};

/// The materials' properties for a step of conduction, of heat or of whatever else spreads as it does.
struct HeatTables {
  /// `conductivity` and `cooling` are shares of a difference in heat, in units of 2^-11.
  static constexpr int share_bits = 11;

  explicit HeatTables(const Materials& materials);

  PlanePair planes = heat_planes;
  bool ebbs = true;  ///< Each step also takes one unit toward zero, since losing a share would never arrive.
  std::array<Heat, 256> at_edge{};  ///< The value of what an open edge supplies.
  FlowTables::Table conductivity{}, cooling{};
  FlowTables::Table response{};  ///< 255 over the heat capacity; 0 if it keeps its temperature.
  int loose_pages = 0, solid_pages = 0;
};

/// A layer of a chunk with a border of one cell.
struct HeatLayer {
  static constexpr int width = chunk_edge + 2;
  static constexpr int index(int x, int z) { return (z + 1) * width + x + 1; }

  std::array<Heat, width * width> heat;
  std::array<std::int16_t, width * width> conductivity;
};

using HeatPlanes = std::array<std::array<std::uint8_t, layer_cells>, heat_planes.size()>;

/// The cells of a chunk's layer that are counted, with a border as wide as the widest neighbourhood.
struct WideLayer {
  static constexpr int margin = 2;
  /// As a footprint's rows, from z = -margin.
  using Strip = std::array<std::uint32_t, chunk_edge + 2 * margin>;

  void set(int x, int z, bool is_counted) {
    std::uint32_t& row = (x < 0 ? west : x < chunk_edge ? own : east)[z + margin];
    row = is_counted ? row | bit(within_chunk(x)) : row & ~bit(within_chunk(x));
  }

  Strip west, own, east;
};
/// The materials of a layer and the eight around it, by x and then z.
using LayersAround = std::array<std::array<const std::uint8_t*, 3>, 3>;
/// From the bottom, around the middle one. Those beyond a count's reach may be null.
using WideLayers = std::array<const WideLayer*, 2 * WideLayer::margin + 1>;

/// Which neighbours of a cell are counted.
struct NeighbourCount {
  std::vector<MaterialId> materials;
  CellPos reach;
  bool faces_only = false;

  bool operator==(const NeighbourCount&) const = default;
};

/// For each cell of a layer, how many of itself and its neighbours are counted.
struct Counts {
  static constexpr int most_digits = 7;

  [[nodiscard]] int at(int spot) const {
    int count = 0;
    for (int i = 0; i < used; ++i) count |= digits[i].has(spot) ? 1 << i : 0;
    return count;
  }

  alignas(64) std::array<Footprint, most_digits> digits;  ///< Binary, from the lowest.
  int used = 0;
};

/// Values of the first draw of a `Roll`. Both ends are included.
struct DrawRange {
  std::uint16_t least, most;
};
using DrawRanges = std::array<DrawRange, 8>;

/// The vector code, for one instruction set. All sets give the same results, bit for bit.
struct Kernels {
  /// Adds what a layer holds `within` some rows to its `contents` and `rows`.
  void (*survey)(FlowLayer& layer, Rows within, const FlowTables& tables);
  /// Copies rows of a plane of a tile that is shifted, from the layers that hold each `Part`, to two places.
  void (*read_shifted)(const std::array<const std::uint8_t*, 4>& from, Rows rows, std::uint8_t* to, std::uint8_t* also);
  /// Lets what is in `upper` fall and slide into `lower`, and then lets `lower` spread.
  StepResult (*step)(FlowLayer& lower, FlowLayer& upper, const StepInput& input);
  /// The same for the cells on either side of an edge, which are in the first two rows. They only slide and spread.
  StepResult (*cross)(FlowLayer& lower, FlowLayer& upper, const StepInput& input);
  LayerDifference (*compare)(const FlowLayer& before, const FlowLayer& after, const FlowTables& tables);
  /// The cells of a layer that hold a value from `least` to `most`.
  Footprint (*find)(const std::uint8_t* layer, std::uint8_t least, std::uint8_t most);
  /// The same for some of its rows, so that the others need not come into the cache.
  Footprint (*find_in_rows)(const std::uint8_t* layer, std::uint8_t least, std::uint8_t most, int first_z, int last_z);
  /// Fills in all but the border.
  void (*read_heat)(const Chunk& chunk, int y, const HeatTables& tables, HeatLayer& layer);
  /// One step for the middle of three layers, whose materials are given.
  void (*conduct)(const std::array<const HeatLayer*, 3>& layers, const std::uint8_t* materials,
                  const HeatTables& tables, HeatPlanes& after);
  /// The cells of a layer whose value in two planes is not from `least` to `most`.
  Footprint (*find_beyond)(const Chunk& chunk, PlanePair planes, int y, Heat least, Heat most);
  void (*find_around)(const LayersAround& layers, std::span<const MaterialId> materials, WideLayer& found);
  void (*count_neighbours)(const WideLayers& layers, const NeighbourCount& which, Counts& counts);
  /// Keeps the cells whose count is at least an odd number of the bounds.
  void (*keep_counts)(const Counts& counts, std::span<const int> bounds, Footprint& cells);
  void (*paint)(std::uint8_t* layer, const Footprint& cells, std::uint8_t value);
  /// The cells of the layer at `corner` whose first draw is in any of the ranges.
  Footprint (*find_draws)(const Chance& chance, CellPos corner, const DrawRanges& ranges);
  ElasticKernels elastic;
  hydro::ShallowKernels shallow;
  std::string name;
};

/// The cells of a layer that are in a state, as far as they are solids.
inline Footprint find_blocks(const Kernels& kernels, const Chunk& chunk, int y, BlockState state) {
  const std::uint8_t packed = Cell{.state = state}.level_or_state();
  return kernels.find(chunk.layer(level_plane, y), packed, packed);
}

/// Those that this processor can run: the fastest first, and `scalar` last.
const std::vector<Kernels>& supported_kernels();

}  // namespace cairn::sim
