#pragma once

#include <filesystem>

#include "formats/world/recovery.hpp"

namespace cairn::commands {

/// With the memory cap that a server would have here, and a temporary file to evict to.
sim::Settings within_memory(sim::Settings settings);

/// From a scene file, or from a world's folder, which is only read. Throws formats::InputError.
std::unique_ptr<sim::Engine> starting_world(const std::filesystem::path& path, sim::Settings settings,
                                            bool settle = true);

/// The same, with its players and its script's storage.
formats::Recovered load_world(const std::filesystem::path& path, sim::Settings settings, bool settle = true);

}  // namespace cairn::commands
