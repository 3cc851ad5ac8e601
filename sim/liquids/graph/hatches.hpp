#pragma once

#include <map>

#include "sim/tick/tick.hpp"

namespace cairn::sim::hydro {

/// The widest shaft, along both x and z, that gets a hatch. Through a wider hole, liquid just falls.
inline constexpr int widest_shaft = 4;

/// Heights are from the world's floor.
using CellsByHeight = std::map<int, Footprint>;

/// Finds a column's hatches again, from one y to another: the cells of narrow shafts that lie over a wider space. Only
/// solids count as a shaft's walls.
void find_hatches(const Tick& tick, ColumnPos pos, int lowest, int highest, CellsByHeight& hatches);

/// The spots of a column that are in the world, with x and z from 0 to 31.
Box area_of(const Box& bounds, ColumnPos pos);

}  // namespace cairn::sim::hydro
