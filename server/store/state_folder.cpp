#include "server/store/state_folder.hpp"

#include <spdlog/fmt/chrono.h>
#include <spdlog/spdlog.h>

#include <map>

#include "formats/world/files.hpp"

namespace cairn::store {
namespace {

namespace fs = std::filesystem;

/// The file that says a world may be deleted.
constexpr std::string_view unnamed_mark = "unnamed";

fs::path worlds_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value != nullptr ? value : "");
  };
  if (const fs::path state = variable("XDG_STATE_HOME"); state.is_absolute()) return state / "cairn/worlds";
  if (const fs::path home = variable("HOME"); home.is_absolute()) return home / ".local/state/cairn/worlds";
  throw std::runtime_error("neither XDG_STATE_HOME nor HOME is set");
}

fs::file_time_type last_written(const fs::path& folder) {
  fs::file_time_type last = fs::file_time_type::min();
  std::error_code gone;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, gone))
    last = std::max(last, file.last_write_time(gone));
  return last;
}

void delete_old_worlds(const fs::path& worlds) {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> by_age;
  std::error_code gone;
  for (const fs::directory_entry& folder : fs::directory_iterator(worlds, gone)) {
    if (exists(folder.path() / unnamed_mark, gone)) by_age.emplace(last_written(folder), folder.path());
  }
  for (std::size_t count = 0; const auto& [time, folder] : by_age) {
    if (++count <= unnamed_worlds_kept) continue;
    try {
      const formats::WorldFolder unused(folder);
      if (!exists(folder / unnamed_mark)) continue;
      remove_all(folder);
      spdlog::info("deleted the old world in {}", formats::shown(folder));
    } catch (const std::runtime_error&) {
      continue;  // A server has it.
    }
  }
}

}  // namespace

formats::WorldFolder make_unnamed_world(const std::string& scene) try {
  const fs::path worlds = worlds_folder();
  create_directories(worlds);
  const std::string name = scene.empty() ? "demo" : fs::path(scene).stem().string();
  std::string path =
      worlds / fmt::format("{}-{:%Y%m%d-%H%M%S}-XXXXXX", name.substr(0, 64), fmt::localtime(std::time(nullptr)));
  if (mkdtemp(path.data()) == nullptr) throw std::system_error(errno, std::generic_category(), formats::shown(worlds));
  formats::sync_to_disk(worlds);
  return formats::WorldFolder(path, true);
} catch (const std::runtime_error& error) {
  throw std::runtime_error(
      fmt::format("there is nowhere to keep the world: {}. Give --data DIR, or --no-save", error.what()));
}

void retire_older_worlds(const formats::WorldFolder& folder) {
  formats::write_file(folder.path() / unnamed_mark, "");
  delete_old_worlds(folder.path().parent_path());
}

void keep_for_good(const formats::WorldFolder& folder) { remove(folder.path() / unnamed_mark); }

}  // namespace cairn::store
