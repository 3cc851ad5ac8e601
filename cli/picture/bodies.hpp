#pragma once

#include <map>

#include "cli/picture/space.hpp"
#include "sim/engine/engine.hpp"

namespace cairn::picture {

/// A world's bodies, for rays that all run one way. Any thread may ask.
class Bodies {
 public:
  struct Hit {
    double distance;
    sim::CellPos block;  ///< In its shape.
    sim::Cell cell;
    Vector normal;
  };

  /// `along` has the length 1.
  Bodies(const sim::Engine& simulation, const Vector& along);

  /// The first block that a ray meets, no further than `most`.
  [[nodiscard]] std::optional<Hit> first(const Vector& from, double most = HUGE_VAL) const;
  [[nodiscard]] const std::vector<sim::BodyReport>& all() const { return bodies_; }

 private:
  using Bin = std::pair<int, int>;

  [[nodiscard]] Bin bin_of(const Vector& point, double aside) const;

  Vector along_, across_, over_;
  std::vector<sim::BodyReport> bodies_;
  std::map<Bin, std::vector<std::size_t>> bins_;
};

/// A stand-in is not drawn, since its body is. In its place is the liquid beside it, or else air.
sim::Cell in_place_of_stand_in(sim::WorldReader& cells, sim::CellPos pos);

}  // namespace cairn::picture
