#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/world/masks.hpp"
#include "sim/world/materials.hpp"

namespace cairn::sim {

/// What a layer may hold, so that a step runs only the passes that can have work. Each of the first few runny liquids
/// has a bit of its own, because one of them alone takes the shortest path.
enum Contents : std::uint8_t { light_gas = 1, powder = 2, other_fluid = 4, first_runny_liquid = 8 };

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

/// One layer of a tile, copied out of the world to be worked on.
struct TileLayer {
  alignas(64) std::array<std::array<std::uint8_t, layer_cells>, plane_count> planes;
  std::uint8_t contents = 0;
  bool carries = false;  ///< If false, variant and burn are all zero and their planes are not filled in.
};

struct StepInput {
  const FlowTables* tables = nullptr;
  const std::uint8_t* noise = nullptr;  ///< `step_noise_bytes` random bytes.
  bool x_first = false;
  bool may_rise = false;  ///< True for every other layer, or a bubble would ride the sweep to the top in one tick.
};
inline constexpr int step_noise_bytes = 2 * layer_cells;

struct StepResult {
  bool busy = false;  ///< Something moved, or could have with another roll or parity.
  bool moved_lower = false, moved_upper = false;
};

struct LayerDifference {
  Footprint cells, blocks, liquid;  ///< The last two as in WeightChange.
  std::array<bool, plane_count> planes{};
};

/// The vector code, for one instruction set. All sets give the same results, bit for bit.
struct Kernels {
  /// The `Contents` of a layer of materials.
  std::uint8_t (*survey)(const std::uint8_t* materials, const FlowTables& tables);
  /// Lets what is in `upper` fall and slide into `lower`, and then lets `lower` spread.
  StepResult (*step)(TileLayer& lower, TileLayer& upper, const StepInput& input);
  LayerDifference (*compare)(const TileLayer& before, const TileLayer& after, const FlowTables& tables);
  /// The cells of a layer that hold a value from `least` to `most`.
  Footprint (*find)(const std::uint8_t* layer, std::uint8_t least, std::uint8_t most);
  std::string name;
};

/// Those that this processor can run: the fastest first, and `scalar` last.
const std::vector<Kernels>& supported_kernels();

}  // namespace cairn::sim
