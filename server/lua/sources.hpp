#pragma once

#include <filesystem>
#include <map>
#include <string>

struct lua_State;

namespace cairn::lua {

/// A script's files: the main one, and the modules in its folder. Each is read once.
class Sources {
 public:
  static constexpr std::size_t most_bytes = 4 << 20, most_files = 1024;

  /// Reads and compiles the main file. Throws formats::InputError.
  explicit Sources(const std::filesystem::path& main);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // These push a file as a function, and return its size. They throw Error.
  std::size_t load_main(lua_State* state) const;
  std::size_t load_module(lua_State* state, std::string_view name);

 private:
  /// By its path from the folder.
  using Texts = std::map<std::string, std::string>;

  Texts::const_iterator read(const std::string& name, const std::filesystem::path& file);

  std::filesystem::path path_;
  Texts texts_;
  std::size_t bytes_ = 0;
};

}  // namespace cairn::lua
