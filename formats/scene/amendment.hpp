#pragma once

#include <filesystem>
#include <string>

#include "sim/scene.hpp"

namespace cairn::formats {

/// The text of a file, once it is known to be TOML. Throws InputError.
std::string read_amendment(const std::filesystem::path& path, std::size_t most_bytes);

/// A running world's scene, as some tables of a scene file change it. Throws InputError.
sim::Scene amended(sim::Scene scene, std::string_view text, const std::string& file_name);

}  // namespace cairn::formats
