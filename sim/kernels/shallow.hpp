// The arrays that the shallow-water kernels work on. Heights are in units above the world's floor, and are whole
// numbers wherever they come from cells, so their differences are exact at any height. Speeds are in cells a tick.
#pragma once

#include <array>
#include <cstdint>

#include "core/masks.hpp"
#include "sim/materials/materials.hpp"

namespace cairn::sim::hydro {

/// How one liquid moves.
struct Hydraulics {
  /// The calm ticks before a run sleeps.
  static constexpr float patience = 32;
  /// The timer of a run that is asleep, but has changed, so that its links must be looked at.
  static constexpr float unchecked = -1;
  /// Of the velocity head, on going under a lintel or through a hatch.
  static constexpr float entry_loss = 0.5F;
  /// The share of its speed that a link loses in a tick. Beside a sealed run, rounding would else keep it swinging.
  static constexpr float calming = 1.F / 256, sealed_calming = 1.F / 32;
  /// The most units that a link may owe.
  static constexpr float most_owed = 16;

  Hydraulics(const Materials& materials, MaterialId id);

  MaterialId liquid;
  bool has_pressure;
  float gravity;     ///< In cells a tick squared.
  float pull;        ///< What one unit of head adds to a speed in a tick. Calming takes no more than this.
  float deepest;     ///< Deeper liquid gets more inertia, so that its waves stay under half a cell a tick.
  float cling;       ///< Liquid no deeper than this does not flow.
  float step;        ///< A greater difference of head wakes a link.
  float viscosity;   ///< Over the square of a depth, the share of its speed that a link loses in a tick.
  float calm_speed;  ///< A faster link keeps its runs awake.
  float jet_speed;   ///< What leaves a brink more slowly falls straight down.
};

/// A run of free cells in one spot, as one liquid sees it.
struct Node {
  enum Field : std::uint8_t {
    bed,      ///< Its floor, or the top of the heavier liquids on that.
    roof,     ///< The highest that this liquid could stand.
    held,     ///< The units that rest on the bed.
    falling,  ///< The units in the air.
    load,     ///< The lighter liquids on top, as a head of this one.
    others,   ///< The units of other liquids that rest in it.
    jam_low,  ///< Where falling liquid is packed solid, so that no more can come in there.
    jam_high,
    timer,     ///< It is awake while this is above 0.
    sealed,    ///< 1 while its head comes from the solve for full runs.
    pressure,  ///< Then, that head less its level.
    gain,
    fields
  };
};

/// The opening between two runs. Positive is along +x or +z, or up.
struct Link {
  enum Field : std::uint8_t {
    speed,
    flux,   ///< In units a tick.
    carry,  ///< Flux that has not yet made a whole unit. It holds no liquid.
    cross,  ///< The speed across the link of the liquid that comes through it.
    area,   ///< The wet height of the opening.
    response,
    move,  ///< The whole units that go through in this tick.
    fields
  };
  static constexpr int state_fields = area;
};

/// What a run's links and cells add up to. Those with four or two entries are by side, or by axis.
struct Sum {
  enum Field : std::uint8_t {
    speed,
    flux = speed + 4,
    cross_flux = flux + 4,            ///< What comes in across an axis...
    cross_momentum = cross_flux + 2,  ///< ...and that times its speed along the axis.
    across = cross_momentum + 2,      ///< The run's own speed across an axis.
    swell = across + 2,               ///< What its links owe it. So the motion never feels the rounding to units.
    lift,                             ///< Its head, less its level. Before that, how much it rose in the last tick.
    depth,                            ///< By which its links are given more inertia.
    kind,
    fields
  };
  static constexpr float layered = -1, open = 0, sealed = 1, blocked = 2;
};

/// All that a link needs of the run at one end. `far` is that run's other side along the link.
struct End {
  enum Field : std::uint8_t {
    bed,
    roof,
    held,
    jam_low,
    jam_high,
    far_speed,
    far_flux,
    cross_flux,
    cross_momentum,
    across,
    swell,
    lift,
    depth,
    kind,
    timer,
    fields
  };
};

using RunArrays = std::array<float*, Node::fields>;
using LinkArrays = std::array<float*, Link::fields>;
using SumArrays = std::array<float*, Sum::fields>;
using EndArrays = std::array<const float*, End::fields>;

/// Arrays of which a kernel fetches the lanes that it works on, for later. All are null, or none.
using ArraysAhead = std::array<const float*, 8>;

/// Multiples of 32.
struct Lanes {
  int first = 0, beyond = 0;
};

/// The runs of a tile, and the links between its first 1,024, which lie in rows: link i is east or south of run i.
/// Later runs have none of these.
struct DenseTile {
  RunArrays runs;
  std::array<LinkArrays, 2> links;
};

/// How the surfaces of a tile's top runs move. Layers count from some height.
struct SurfaceMoves {
  static constexpr int most_layers = 255;

  /// By spot: the layers that change, the one that the surface ends in, and the units in that.
  alignas(64) std::array<std::uint8_t, layer_cells> first, last, top, units;
  std::array<int, chunk_edge> first_in_row, last_in_row;
  Footprint filled;  ///< Where a cell becomes full, or ceases to be, and between which heights.
  int lowest_filled, highest_filled;
  int cells;  ///< That change.
};

/// Those with `bits` set one for each run or link that they find, in a word for each 32.
struct ShallowKernels {
  /// The links to the run `offset` further on that may be pushed, and have an end that is changed or nearly asleep.
  void (*find_steps)(const RunArrays& runs, int offset, const Hydraulics& liquid, Lanes links, std::uint32_t* bits);
  void (*find_full)(const RunArrays& runs, Lanes stretch, std::uint32_t* bits);
  void (*sum_sides)(const DenseTile& tile, const SumArrays& sums, Lanes runs);
  void (*find_heads)(const RunArrays& runs, const SumArrays& sums, const Hydraulics& liquid, Lanes stretch);
  /// With `in_rows`, the last link of each 32 leads nowhere. Its sums take long enough to hide much fetching.
  void (*accelerate)(const EndArrays& low, const EndArrays& high, const LinkArrays& links, const Hydraulics& liquid,
                     Lanes stretch, bool in_rows, const ArraysAhead& ahead);
  /// Turns speeds into whole units. Finds the links that are too fast for their runs to sleep, unless `bits` is null.
  void (*plan)(const LinkArrays& links, const Hydraulics& liquid, Lanes stretch, std::uint32_t* bits);
  /// Adds to what leaves each run, and finds those that hold less.
  void (*find_overdrawn)(const DenseTile& tile, float* leaving, Lanes runs, std::uint32_t* bits);
  /// Adds to each run's gain, and finds those that have no room for it.
  void (*find_overfilled)(const DenseTile& tile, Lanes runs, std::uint32_t* bits);
  /// The links whose move has more than a cell to fall.
  void (*find_drops)(const RunArrays& runs, int offset, const LinkArrays& links, Lanes stretch, std::uint32_t* bits);
  /// The heights, in cells, between which the runs' gains move their surfaces.
  std::array<int, 2> (*bound_surfaces)(const RunArrays& runs, Lanes stretch);
  /// Also adds the gains to what the runs hold.
  void (*plan_surfaces)(const RunArrays& runs, const float* gains, Lanes stretch, int first_height,
                        SurfaceMoves& moves);
  void (*write_surfaces)(const SurfaceMoves& moves, int layer, RowMask rows, MaterialId liquid, std::uint8_t* materials,
                         std::uint8_t* levels);
  /// Notes what the links owe.
  void (*settle)(const LinkArrays& links, Lanes stretch);
  /// Runs the timers, given the top runs that such links keep awake. Finds the runs that still have one, and those that
  /// have just become calm.
  void (*doze)(const RunArrays& fields, const Footprint& stirred, Lanes runs, std::uint32_t* timed,
               std::uint32_t* calmed);
};

/// A link that carries no more than this is calm at any speed.
inline constexpr float calm_flux = 0.125F;

}  // namespace cairn::sim::hydro
