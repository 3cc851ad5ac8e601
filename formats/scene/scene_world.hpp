#pragma once

#include "formats/text/field.hpp"
#include "sim/scene.hpp"

namespace cairn::formats {

inline constexpr std::int64_t newest_scene_version = 1;

/// A scene with all that its [world] and [materials] tables say, and no edits but the first wind.
sim::Scene read_world(const Field& world, const std::optional<Field>& materials);

sim::SetWind read_wind(const Field& field);

/// `what` names the box in the refusal.
void require_inside(const sim::Box& bounds, const sim::Box& box, const Field& field, const std::string& what);
sim::Box read_box_within(const Field& field, const sim::Box& bounds);
/// The scene's own, with what the table changes.
sim::PlayerRights read_players(const Field& players, const sim::Scene& scene);

}  // namespace cairn::formats
