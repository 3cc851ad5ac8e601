#pragma once

#include "sim/liquids/graph/tile.hpp"

namespace cairn::sim::hydro {

/// Gas that a liquid has taken the place of, and that is in no cell until it is vented.
struct DisplacedGas {
  CellPos pos;
  Cell gas;
};

/// Moves a liquid into and out of the cells of one run at a time. Heights are from the world's floor.
class Shaft {
 public:
  Shaft(const World& world, Column& column, MaterialId liquid, std::vector<DisplacedGas>& displaced)
      : world_(world), materials_(world.materials()), column_(column), liquid_(liquid), displaced_(displaced) {}

  void open(RunRef run);
  /// Writes what has changed, and brings the run's fields up to date.
  void close();

  /// The top cell of the liquid that rests in it, or else a fresh one.
  Cell top_cell();
  /// From what rests, which must be enough. Lighter liquids sink with it.
  void take(int units);
  /// To what rests. Lighter fluids are lifted. The run must have room.
  void add(int units, Cell like);
  /// Into a cell and, as far as they do not fit, those above it.
  void drop(int height, int units, Cell like);

 private:
  Cell& at(int height) {
    if (height < low_ || height >= high_) load(height);
    return cells_[height];
  }
  void load(int height);
  /// Above the last cell that rests.
  int resting_to();
  /// Less than the run's bottom if there is none.
  int top_own();
  /// Whether it is a liquid that this one floats on.
  [[nodiscard]] bool is_under(MaterialId id) const;
  bool make_room(int height);
  void displace(int height);
  int top_up(int height, int units, Cell like);

  const World& world_;
  const Materials& materials_;
  Column& column_;
  MaterialId liquid_;
  std::vector<DisplacedGas>& displaced_;

  RunRef run_;
  Run place_;
  int held_ = 0;
  bool is_simple_ = false, is_alone_ = false;  ///< The second: the run has no other liquid.
  int low_ = 0, high_ = 0;                     ///< The cells that have been read.
  Cell *cells_ = nullptr, *before_ = nullptr;
};

}  // namespace cairn::sim::hydro
