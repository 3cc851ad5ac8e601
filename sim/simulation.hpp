#pragma once

#include "sim/engine/engine.hpp"

namespace cairn::sim {
using Simulation = Engine;
}
