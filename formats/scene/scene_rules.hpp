#pragma once

#include "formats/text/field.hpp"
#include "sim/scene.hpp"

namespace cairn::formats {

sim::Quantity read_quantity(const Field& table, const sim::Materials& materials);
/// After the scene's terrain and quantity.
void read_rules(const Field& list, sim::Scene& scene);

}  // namespace cairn::formats
