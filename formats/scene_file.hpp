#pragma once

#include <filesystem>

#include "formats/text/input_error.hpp"
#include "sim/scene.hpp"

namespace cairn::formats {

/// Reads a scene and the models it names, as docs/scenes.md describes. Throws InputError.
sim::Scene load_scene(const std::filesystem::path& path);

/// The scene that is built into the program.
sim::Scene demo_scene();

}  // namespace cairn::formats
