#pragma once

#include "sim/liquids/graph/sheet.hpp"
#include "sim/liquids/motion/tile_step.hpp"

namespace cairn::sim::hydro {

/// Some units of a liquid on a ballistic path. They are in the cells all the while: this only says how they move.
struct Parcel {
  CellPos cell;
  std::array<float, 3> offset{};  ///< Within the cell, from 0 to 1.
  std::array<float, 3> velocity{};
  int units = 0;
};

/// The liquid of one kind that is thrown through the air. A cell that has a parcel does not fall by the cell rule.
class Jets {
 public:
  /// Beyond this, what leaves an opening falls straight down.
  static constexpr std::size_t most_parcels = 16384;

  [[nodiscard]] const std::vector<Parcel>& parcels() const { return parcels_; }
  void restore(std::vector<Parcel> parcels);
  /// The parcels in the cells of one spot, from the bottom.
  [[nodiscard]] std::span<const Parcel* const> in_spot(CellPos pos) const;

  /// Moves them, and adds the cells that it writes to `written`. That makes room for what is thrown next.
  void fly(const Tick& tick, const Hydraulics& liquid, std::vector<DisplacedGas>& displaced,
           std::vector<CellPos>& written);
  /// Launches what the tiles' steps have thrown, and ends those that have landed.
  void launch(const Tick& tick, const Sheet& sheet, std::span<const TileStep> steps,
              std::vector<DisplacedGas>& displaced);

 private:
  void land(const Tick& tick, const Sheet& sheet);
  void merge();
  void index();

  std::vector<Parcel> parcels_;  ///< The oldest first, so that the front of a stream makes way for the rest.
  std::vector<const Parcel*> by_spot_;
};

}  // namespace cairn::sim::hydro
