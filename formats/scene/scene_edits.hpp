#pragma once

#include "formats/scene/budget.hpp"
#include "formats/scene/model_library.hpp"
#include "sim/scene.hpp"

namespace cairn::formats {

/// Gives edits to a scene that has its bounds and materials.
void read_edits(const Field& list, ModelLibrary& models, Budget& budget, sim::Scene& scene);

/// What the keys `material` and `palette` make of each index of a model.
std::array<sim::MaterialId, 256> materials_by_index(const Field& edit, const sim::Materials& known);

}  // namespace cairn::formats
