#pragma once

#include "sim/liquids/cells/shaft.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim::hydro {

/// Finds room for the gas that a liquid could not lift. What has nowhere to go is lost, and the ledger says so.
class Venting final : public DrivenSystem {
 public:
  /// The most cells that the search for one cell's gas visits.
  static constexpr std::size_t most_searched = 256;

  explicit Venting(std::vector<DisplacedGas>& displaced) : displaced_(displaced) {}
  void step(const Tick& tick) override;

 private:
  std::vector<DisplacedGas>& displaced_;
};

}  // namespace cairn::sim::hydro
