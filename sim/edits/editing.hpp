#pragma once

#include "sim/tick/system.hpp"

namespace cairn::sim {

/// Applies the scene's edits for a tick and then the others, in order. Each first pushes fluid out of its way.
class Editing final : public DrivenSystem {
 public:
  void step(const Tick& tick) override;
};

}  // namespace cairn::sim
