#pragma once

#include <filesystem>

#include "server/formats/field.hpp"
#include "sim/scene.hpp"

namespace cairn::formats {

/// Gives edits and a palette to a scene that has its bounds and materials. Models are looked for from `folder`.
void read_edits(const Field& list, const std::filesystem::path& folder, sim::Scene& scene);

}  // namespace cairn::formats
