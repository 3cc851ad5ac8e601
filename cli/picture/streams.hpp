#pragma once

#include <optional>
#include <unordered_map>

#include "cli/picture/space.hpp"
#include "sim/engine/engine.hpp"
#include "sim/world/world_reader.hpp"

namespace cairn::picture {

/// The liquid of a region that is in the air: leaks, falls and jets. Any thread may ask.
class Streams {
 public:
  /// No stream is made thinner than a `pixel`, which is in cells.
  Streams(const sim::Engine& simulation, const sim::Box& region, double pixel);

  /// Whether this cell's liquid is drawn as a stream, and not as lying in the cell.
  [[nodiscard]] bool holds(sim::CellPos pos) const;
  /// The cell whose stream a line meets as it passes through `pos`, if there is one.
  [[nodiscard]] std::optional<sim::CellPos> met(sim::CellPos pos, const Vector& from, const Vector& along) const;

 private:
  struct Piece {
    Cuboid shape;
    sim::CellPos owner;
  };
  struct Place {
    bool is_airborne = false;
    std::vector<Piece> pieces{};  ///< All that reach into the cell, whichever cell's they are.
  };

  [[nodiscard]] const Place* find(sim::CellPos pos) const;
  void trace(sim::WorldReader& cells, sim::CellPos pos, const Vector& heading, double pixel);
  /// Moves a box, which is given about the origin, from one point to another.
  void sweep(sim::CellPos owner, const Cuboid& section, const Vector& from, const Vector& to);

  std::unordered_map<sim::CellPos, Place, sim::PosHash> places_;
  std::optional<sim::Box> extent_;  ///< Spares most cells the search.
};

}  // namespace cairn::picture
