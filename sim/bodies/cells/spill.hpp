#pragma once

#include "sim/bodies/shape/bit_grid.hpp"
#include "sim/tick/tick.hpp"

namespace cairn::sim::rigid {

struct PlacedCell {
  CellPos pos;
  Cell cell;
};

/// The liquid and gas that blocks have taken the place of, and that are in no cell until it is finished.
class Spill {
 public:
  /// Nothing is spilt into the cells that are `dry`, or drawn from them.
  explicit Spill(World& world, const BitGrid& dry = none) : world_(world), cells_(world), dry_(dry) {}

  /// The caller overwrites the cell. Air is ignored.
  void add(CellPos from, Cell fluid);
  /// Puts as much as it has into a cell, up to `level`. It takes air, or more of the same.
  void pour_into(CellPos pos, int level = full_level);
  /// Fills cells of air as they ask, with what it has and then from the surface around them.
  void fill(std::span<const PlacedCell> wants);
  /// Raises the surface around by what is left. Returns what found no room there, each part with a cell that it came
  /// from.
  std::vector<PlacedCell> finish();
  /// Moves all that it has to another.
  void hand_to(Spill& other);

 private:
  struct Amount {
    Cell like;
    std::int64_t units = 0, heat = 0;
    std::vector<CellPos> sources{};

    void add(Cell fluid, int more);
    Cell take(int fewer);
  };
  static inline const BitGrid none;

  void write(CellPos pos, Cell cell);
  int pour_into(CellPos pos, int level, Amount& amount);
  std::vector<CellPos> surfaces_near(std::span<const CellPos> seeds, std::int64_t units);
  void raise(CellPos& surface, int units, Amount& amount);
  void lower(CellPos& surface, int units, Amount& amount);

  World& world_;
  WorldReader cells_;
  const BitGrid& dry_;
  std::map<MaterialId, Amount> amounts_;
};

}  // namespace cairn::sim::rigid
