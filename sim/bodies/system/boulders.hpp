#pragma once

#include "sim/tick/material_watch.hpp"

namespace cairn::sim::rigid {

/// A powder that rolls becomes a body when it has far to fall, so that it gathers speed and strikes.
class Boulders final : public MaterialWatch {
 public:
  explicit Boulders(const Materials& materials);
  [[nodiscard]] Reach reach() const override { return Reach::connected(); }
  void step(const Tick& tick) override;
};

/// Takes a grain out of its cell, as a body. Returns false if the world has no bodies to spare for grains.
bool throw_grain(const Tick& tick, CellPos pos, Vector3 velocity = {}, Vector3 spin = {});

}  // namespace cairn::sim::rigid
