#pragma once

#include "server/formats/field.hpp"
#include "sim/scene.hpp"

namespace cairn::formats {

/// A scene with all that its [world] and [materials] tables say, and no edits but the first wind.
sim::Scene read_world(const Field& world, const std::optional<Field>& materials);

sim::SetWind read_wind(const Field& field);

}  // namespace cairn::formats
