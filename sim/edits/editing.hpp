#pragma once

#include "sim/avatars/avatars.hpp"

namespace cairn::sim {

/// Applies the scene's edits for a tick and then the others, in order. Each first pushes fluid out of its way.
class Editing final : public DrivenSystem {
 public:
  Editing(Avatars& avatars, Blame& blame) : avatars_(avatars), blame_(blame) {}

  void step(const Tick& tick) override;

 private:
  Avatars& avatars_;
  Blame& blame_;
};

}  // namespace cairn::sim
