#pragma once

#include <filesystem>
#include <mutex>

#include "sim/paging/backing.hpp"

namespace SQLite {
class Database;
}

namespace cairn::formats {

/// Keeps evicted columns in a scratch database. Checkpoints do not rely on it, so it is never synced, and is removed at
/// the end or at the next start.
class SwapFile final : public sim::Swap {
 public:
  static constexpr std::string_view name = "evicted.sqlite";

  /// The file is made on first need. Without a folder, SQLite puts it among the system's temporary files.
  explicit SwapFile(const std::filesystem::path& folder = {});
  ~SwapFile() override;

  bool put(sim::ColumnPos column, std::span<const sim::ChunkCopy> chunks) override;
  /// Throws std::runtime_error if the column is lost or damaged.
  std::vector<sim::ChunkCopy> get(sim::ColumnPos column) override;

 private:
  void open();

  std::filesystem::path path_;
  std::mutex mutex_;
  std::unique_ptr<SQLite::Database> database_;
  bool failing_ = false;
};

}  // namespace cairn::formats
