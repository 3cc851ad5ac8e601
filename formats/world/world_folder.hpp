#pragma once

#include <cstdio>

#include "formats/world/world_file.hpp"

namespace cairn::formats {

/// The right to write to the world in a folder. It ends with the process, however that ends.
class WorldFolder {
 public:
  /// Makes the folder if need be, and in the end removes it again if it got no world.
  /// Throws std::runtime_error if it is in use or cannot be written to.
  explicit WorldFolder(const std::filesystem::path& path, bool was_just_made = false);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path file() const { return path_ / WorldFile::name; }

 private:
  struct Unlock {
    std::filesystem::path made_folder;
    void operator()(std::FILE* lock) const;
  };

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, Unlock> lock_;
};

/// For reading, whether or not a server has it. Throws formats::InputError if the folder holds no world.
std::unique_ptr<WorldFile> open_world(const std::filesystem::path& folder);

/// For a world that is to be made. Throws formats::InputError if there is one already, and otherwise as WorldFolder
/// does.
WorldFolder vacant_folder(const std::filesystem::path& path);

/// Puts a whole world into a folder that has none, or nothing at all.
class Draft {
 public:
  explicit Draft(const WorldFolder& folder);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  void save(sim::Engine& simulation, const History& history = {}, const PlayerRecords& players = {},
            const StoredValues& stored = {});
  /// Checks the copy. Returns the tick that it reaches.
  std::uint64_t copy(WorldFile& original, int threads);

 private:
  void discard_draft() const;
  void publish() const;

  const WorldFolder& folder_;
  std::filesystem::path draft_;
};

}  // namespace cairn::formats
