#pragma once

#include "sim/tick/material_watch.hpp"

namespace cairn::sim {

/// Boulders roll down slopes too gentle for sand: across any narrow ledge that has a step up behind and a drop ahead.
/// Flow takes them over the drop.
class Rolling final : public MaterialWatch {
 public:
  explicit Rolling(const World& world);
  [[nodiscard]] Reach reach() const override { return {waking_steps_ + 1}; }
  void step(const Tick& tick) override;

 private:
  int waking_steps_;
};

}  // namespace cairn::sim
