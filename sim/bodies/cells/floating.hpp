#pragma once

#include "sim/bodies/shape/body.hpp"

namespace cairn::sim::rigid {

struct Buoyancy {
  Forces forces;
  double lift = 0;  ///< As a weight.
  bool is_wet = false, has_cargo = false;
  bool floats = false;  ///< Liquid bears much of its weight, and could bear all.
};

/// Gravity, and what the liquid around a body does to it. It only reads.
Buoyancy buoyancy_of(const World& world, const Body& body);

}  // namespace cairn::sim::rigid
