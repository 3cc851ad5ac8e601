#pragma once

#include "sim/tick/material_watch.hpp"

namespace cairn::sim {

/// Keeps the free cells next to each spring full of what it emits.
class Springs final : public MaterialWatch {
 public:
  explicit Springs(const Materials& materials);
  void step(const Tick& tick) override;
};

/// Keeps the cells next to each drain empty of liquid and gas.
class Drains final : public MaterialWatch {
 public:
  explicit Drains(const Materials& materials);
  void step(const Tick& tick) override;
};

}  // namespace cairn::sim
