#pragma once

#include "formats/world/world_folder.hpp"

/// Where a server keeps its world when it is given no folder.
namespace cairn::store {

inline constexpr std::size_t unnamed_worlds_kept = 5;

/// Makes a new folder under the user's state folder. Throws std::runtime_error if there is no such place.
formats::WorldFolder make_unnamed_world(const std::string& scene);
/// Counts it among the last few, and deletes those before them. Call it once the folder has its world, so that a start
/// which fails pushes none out.
void retire_older_worlds(const formats::WorldFolder& folder);
/// A world that has been asked for by name is never deleted.
void keep_for_good(const formats::WorldFolder& folder);

}  // namespace cairn::store
