#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace cairn::formats {

/// As it would be written on a command line.
struct Setting {
  std::vector<std::string> values;
  std::string origin;  ///< For messages.
};
using Settings = std::map<std::string, Setting>;

/// Reads a TOML file of plain keys, in which '_' may stand for '-'. Throws InputError.
Settings read_config(const std::filesystem::path& path, std::span<const std::string_view> keys);

}  // namespace cairn::formats
