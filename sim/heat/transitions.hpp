#pragma once

#include "sim/heat/heat.hpp"

namespace cairn::sim {

/// Cells that are beyond a temperature of their material melt, boil, freeze, condense or catch fire, by chance.
class Transitions final : public ThermalSystem {
 public:
  explicit Transitions(const Materials& materials);

  void notice(const World& world, const Changes& changes) override;
  void step(const Tick& tick) override;

 private:
  HeatTables tables_;
  SoughtMaterials changeable_;
  bool ever_warm_ = false;
};

}  // namespace cairn::sim
