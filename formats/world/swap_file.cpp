#include "formats/world/swap_file.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "formats/world/state_codec.hpp"

namespace cairn::formats {

SwapFile::SwapFile(const std::filesystem::path& folder) : path_(folder.empty() ? folder : absolute(folder / name)) {
  unlink(path_.c_str());
}

SwapFile::~SwapFile() { unlink(path_.c_str()); }

void SwapFile::open() {
  auto database = std::make_unique<SQLite::Database>(path_.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  database->exec(R"(
    PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE; PRAGMA secure_delete = OFF;
    CREATE TABLE IF NOT EXISTS columns (x INTEGER, z INTEGER, data BLOB NOT NULL, PRIMARY KEY (x, z)))");
  database_ = std::move(database);
}

bool SwapFile::put(sim::ColumnPos column, std::span<const sim::ChunkCopy> chunks) {
  disk::v1::TapeBlock block;
  for (const sim::ChunkCopy& chunk : chunks) *block.add_chunks() = encode_chunk(chunk.pos, *chunk.cells);
  const std::string data = block.SerializeAsString();
  const std::lock_guard lock(mutex_);
  try {
    if (!database_) open();
    SQLite::Statement insert(*database_, "INSERT OR REPLACE INTO columns VALUES (?, ?, ?)");
    insert.bind(1, column.x);
    insert.bind(2, column.z);
    insert.bind(3, data.data(), static_cast<int>(data.size()));
    insert.exec();
    failing_ = false;
  } catch (const SQLite::Exception& error) {
    if (!std::exchange(failing_, true))
      spdlog::warn("changed columns stay in memory, since they cannot be evicted: {}", error.what());
  }
  return !failing_;
}

std::vector<sim::ChunkCopy> SwapFile::get(sim::ColumnPos column) {
  disk::v1::TapeBlock block;
  {
    const std::lock_guard lock(mutex_);
    SQLite::Statement query(*database_, "SELECT data FROM columns WHERE x = ? AND z = ?");
    query.bind(1, column.x);
    query.bind(2, column.z);
    if (query.executeStep() && !block.ParseFromString(query.getColumn(0).getString())) block.Clear();
  }
  std::vector<sim::ChunkCopy> chunks;
  for (const disk::v1::Chunk& chunk : block.chunks())
    chunks.push_back({proto::read_chunk(chunk.position()), decode_chunk(chunk)});
  if (chunks.empty() ||
      !std::ranges::all_of(chunks, [](const sim::ChunkCopy& chunk) { return chunk.cells != nullptr; })) {
    throw std::runtime_error(fmt::format("the evicted column [{}, {}] cannot be read back", column.x, column.z));
  }
  return chunks;
}

}  // namespace cairn::formats
