#pragma once

#include "sim/liquids/system/liquids.hpp"

namespace cairn::sim::hydro {

/// Lets fast liquid carry grains of powder along. It lifts none, so a flat bed stays, and a heap is swept flat.
class Drifting final : public DrivenSystem {
 public:
  explicit Drifting(const Liquids& liquids) : liquids_(liquids) {}
  void step(const Tick& tick) override;

 private:
  const Liquids& liquids_;
};

}  // namespace cairn::sim::hydro
