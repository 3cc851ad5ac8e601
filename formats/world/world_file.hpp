#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "formats/world/history.hpp"
#include "formats/world/state_codec.hpp"

namespace SQLite {
class Database;
}

namespace cairn::formats {

using PlayerRecords = std::vector<disk::v1::PlayerRecord>;
/// What a script has stored: an encoded disk::v1::Value for each key. Among changes, an empty one deletes its key.
using StoredValues = std::map<std::string, std::string, std::less<>>;

/// A world's SQLite file, as docs/formats.md describes it. Each method that writes is one transaction, which is on disk
/// when it returns; if it throws it may be called again. For one thread at a time.
class WorldFile {
 public:
  static constexpr std::string_view name = "world.sqlite";

  enum class Access : std::uint8_t { read, write, create };

  /// Throws formats::InputError if the file is no world, or a newer one, and then leaves it as it is. A reader sees the
  /// file as it was at this moment.
  WorldFile(const std::filesystem::path& path, Access access);
  ~WorldFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::uint32_t version_found() const { return version_found_; }
  [[nodiscard]] const disk::v1::Checkpoint& checkpoint() const { return checkpoint_; }
  [[nodiscard]] disk::v1::Setup setup() const;
  /// Hands over the checkpoint's chunks, some at a time. One whose row cannot be read has no data, and so fails its
  /// checksum. Returns false if they are not the ones that were saved.
  bool read_chunks(const std::function<void(const Chunks&)>& take) const;
  /// What came after the checkpoint, in order.
  /// If it throws, `entries` has those before the damage.
  void read_journal(std::vector<disk::v1::JournalEntry>& entries) const;
  /// As of the checkpoint.
  [[nodiscard]] History read_history() const;
  [[nodiscard]] PlayerRecords read_players() const;
  [[nodiscard]] StoredValues read_storage() const;
  /// Writes a compact copy to a new file. A reader then sees the file as it is now.
  void copy_to(const std::filesystem::path& path);

  /// For Access::create alone. The file is of no use if this fails, and is not synced.
  void create(sim::Engine& simulation, const History& history, const PlayerRecords& players,
              const StoredValues& stored);
  /// Removes what a checkpoint that was cut off left behind. Call it before any other write.
  void tidy();
  /// Links the entries to those before, and brings these players and stored values up to date. An entry for the
  /// tick of the last one replaces that.
  void append(std::span<disk::v1::JournalEntry> entries, const PlayerRecords& players = {},
              const StoredValues& stored = {});

  /// A checkpoint is its changed chunks, staged in any number of batches, and then the commit that makes them count.
  void stage(const Chunks& chunks);
  /// The setup is null unless it has been amended.
  void commit(const disk::v1::Progress& progress, const History& history, const disk::v1::Setup* setup);
  /// Frees the older rows of chunks that the last commit replaced.
  void sweep(std::span<const sim::ChunkPos> chunks);

 private:
  void read_header();
  /// Returns what they change in the digest.
  std::uint64_t insert_chunks(const Chunks& chunks);
  disk::v1::Checkpoint insert_checkpoint(const disk::v1::Progress& progress, const History& history,
                                         std::uint64_t digest_change);
  void insert_players(const PlayerRecords& players);
  void insert_stored(const StoredValues& stored);

  std::filesystem::path path_;
  std::unique_ptr<SQLite::Database> database_;
  std::uint32_t version_found_ = format_version;
  disk::v1::Checkpoint checkpoint_;
  std::uint64_t staged_digest_ = 0;
  std::uint64_t last_journalled_ = 0, journalled_before_ = 0;
};

}  // namespace cairn::formats
