#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "formats/model.hpp"

namespace cairn::formats {

/// What is wrong with a model. The caller adds the file's name.
class VoxError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws VoxError, or InputError if it cannot be read.
std::string read_model_file(const std::filesystem::path& path);

/// Throws VoxError.
Model parse_vox(std::string_view bytes);

}  // namespace cairn::formats
