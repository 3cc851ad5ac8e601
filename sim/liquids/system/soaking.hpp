#pragma once

#include "sim/tick/system.hpp"

namespace cairn::sim::hydro {

/// Takes one unit from each film that the liquids have found lying still on porous ground.
class Soaking final : public DrivenSystem {
 public:
  explicit Soaking(std::vector<CellPos>& films) : films_(films) {}

  void step(const Tick& tick) override {
    for (const CellPos pos : std::exchange(films_, {})) {
      const Cell cell = tick.world.at(pos);
      if (tick.world.materials().is_liquid(cell.material)) tick.world.set(pos, cell.holding(cell.level - 1));
    }
  }

 private:
  std::vector<CellPos>& films_;
};

}  // namespace cairn::sim::hydro
