#include "formats/world/world_folder.hpp"

#include <fcntl.h>
#include <spdlog/fmt/fmt.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

#include "formats/input_error.hpp"
#include "formats/world/files.hpp"
#include "formats/world/recovery.hpp"

namespace cairn::formats {

WorldFolder::WorldFolder(const std::filesystem::path& path, bool was_just_made) : path_(path) {
  const auto unwritable = [](const std::filesystem::path& what, int error) {
    return std::runtime_error(fmt::format("cannot write to {} as user {} (group {}): {}", shown(absolute(what)),
                                          geteuid(), getegid(), std::strerror(error)));
  };
  std::error_code error;
  const bool made = create_directories(path, error);
  if (made) sync_to_disk(path / "..");
  if (error) throw unwritable(path, error.value());
  for (const std::filesystem::path& needed : {path, file()}) {
    if (faccessat(AT_FDCWD, needed.c_str(), R_OK | W_OK, AT_EACCESS) != 0 && errno != ENOENT)
      throw unwritable(needed, errno);
  }
  const std::filesystem::path lock = path / "lock";
  lock_.reset(std::fopen(lock.c_str(), "ae"));
  if (!lock_) throw unwritable(lock, errno);
  if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) == 0) {
    if (made || was_just_made) lock_.get_deleter().made_folder = path;
    return;
  }
  if (errno != EWOULDBLOCK) throw unwritable(lock, errno);
  throw std::runtime_error(shown(path) + " is in use by another Cairn server");
}

void WorldFolder::Unlock::operator()(std::FILE* lock) const {
  std::error_code error;
  if (!made_folder.empty() && !exists(made_folder / WorldFile::name, error) && !error) {
    remove(made_folder / "lock", error);
    remove(made_folder, error);
  }
  std::fclose(lock);
}

std::unique_ptr<WorldFile> open_world(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / WorldFile::name;
  if (!exists(path)) throw formats::InputError(shown(folder) + " is not a folder with a world in it");
  return std::make_unique<WorldFile>(path, WorldFile::Access::read);
}

WorldFolder vacant_folder(const std::filesystem::path& path) {
  std::error_code unreadable;
  if (!exists(path / WorldFile::name, unreadable)) return WorldFolder(path);
  throw formats::InputError(shown(path) + " holds a world already; name a new folder");
}

Draft::Draft(const WorldFolder& folder) : folder_(folder), draft_(folder.path() / "draft.sqlite") { discard_draft(); }

Draft::~Draft() { discard_draft(); }

void Draft::discard_draft() const {
  for (const char* suffix : {"", "-wal", "-shm", "-journal"}) unlink((draft_.string() + suffix).c_str());
}

void Draft::save(sim::Engine& simulation, const History& history, const PlayerRecords& players,
                 const StoredValues& stored) {
  writing(folder_.file(),
          [&] { WorldFile(draft_, WorldFile::Access::create).create(simulation, history, players, stored); });
  publish();
}

std::uint64_t Draft::copy(WorldFile& original, int threads) {
  verify(original, threads);
  writing(folder_.file(), [&] { original.copy_to(draft_); });
  const std::uint64_t tick = verify(WorldFile(draft_, WorldFile::Access::read), threads);
  publish();
  return tick;
}

void Draft::publish() const {
  sync_to_disk(draft_);
  // SQLite would apply a log that a deleted world left here to the new one.
  for (const char* suffix : {"-wal", "-shm"}) std::filesystem::remove(folder_.file().string() + suffix);
  rename(draft_, folder_.file());
  sync_to_disk(folder_.path());
}

}  // namespace cairn::formats
