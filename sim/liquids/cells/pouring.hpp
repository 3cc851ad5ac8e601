#pragma once

#include "sim/liquids/cells/shaft.hpp"

namespace cairn::sim::hydro {

/// Writes the gains of a tile's runs to its cells.
class Pouring {
 public:
  /// The tile must be surrounded.
  Pouring(const Tick& tick, Column& column, Tile& tile, MaterialId liquid, std::vector<DisplacedGas>& displaced);

  /// Adds the gains of these top runs, and of all lower ones, to what rests in them. The new liquid is like the old.
  /// Returns whether any had one.
  bool pour(Lanes top_runs, Lanes lower_runs);
  /// For all else.
  Shaft& shaft() { return shaft_; }
  /// Call once, after the last write.
  void finish() { column_.pack(); }

 private:
  void pour_by_shaft(int index);
  /// Pours the runs that need more than their levels written, and returns the gains that are left.
  const float* pour_awkward(Lanes runs, Heights heights);
  void pour_by_layers(const float* gains, Lanes runs, int first_height);

  const Tick& tick_;
  Column& column_;
  Tile& tile_;
  MaterialId liquid_;
  Shaft shaft_;
  int floor_, lowest_foreign_;
};

}  // namespace cairn::sim::hydro
