#include "formats/world/world_file.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <spdlog/fmt/fmt.h>
#include <sqlite3.h>

#include "formats/input_error.hpp"
#include "formats/world/files.hpp"
#include "proto/framing.hpp"
#include "proto/sealing.hpp"

namespace cairn::formats {
namespace {

constexpr int application_id = 0x4361726e;  // "Carn".
constexpr int busy_timeout_ms = 2000;
constexpr std::size_t rows_at_a_time = 256;

constexpr const char* schema = R"(
  CREATE TABLE setup (id INTEGER PRIMARY KEY CHECK (id = 1), data BLOB NOT NULL);
  CREATE TABLE checkpoint (id INTEGER PRIMARY KEY CHECK (id = 1), data BLOB NOT NULL);
  CREATE TABLE chunks (
    x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER NOT NULL, epoch INTEGER NOT NULL,
    checksum INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (x, z, y, epoch));
  CREATE TABLE journal (tick INTEGER PRIMARY KEY, data BLOB NOT NULL);
)";
/// A world of version 1 gains these with its first write to them.
constexpr const char* deeds_table = "CREATE TABLE IF NOT EXISTS deeds (id INTEGER PRIMARY KEY, data BLOB NOT NULL)";
constexpr const char* players_table = "CREATE TABLE IF NOT EXISTS players (id INTEGER PRIMARY KEY, data BLOB NOT NULL)";
constexpr const char* storage_table = "CREATE TABLE IF NOT EXISTS storage (id BLOB PRIMARY KEY, data BLOB NOT NULL)";

/// SQLite's integers are signed.
std::int64_t as_stored(std::uint64_t value) { return static_cast<std::int64_t>(value); }

/// Resets the statement, and binds x, y, z and the epoch to ?1 to ?4.
SQLite::Statement& aim(SQLite::Statement& statement, sim::ChunkPos pos, std::uint64_t epoch) {
  statement.reset();
  statement.bind(1, pos.x);
  statement.bind(2, pos.y);
  statement.bind(3, pos.z);
  statement.bind(4, as_stored(epoch));
  return statement;
}

void bind_bytes(SQLite::Statement& statement, int index, const std::string& bytes) {
  statement.bind(index, bytes.data(), static_cast<int>(bytes.size()));
}

template <class Message>
Message read_only_row(const SQLite::Database& database, const std::string& table) {
  SQLite::Statement query(database, "SELECT data FROM " + table);
  if (!query.executeStep()) throw proto::Malformed("its " + table + " is missing");
  Message message;
  proto::unseal(query.getColumn(0).getString(), message);
  return message;
}

/// In order of id.
template <class Message>
std::vector<Message> read_rows(const SQLite::Database& database, const std::string& table) {
  std::vector<Message> rows;
  SQLite::Statement find(database, "SELECT 1 FROM sqlite_master WHERE name = ?");
  find.bind(1, table);
  if (!find.executeStep()) return rows;
  SQLite::Statement query(database, "SELECT data FROM " + table + " ORDER BY id");
  while (query.executeStep()) proto::unseal(query.getColumn(0).getString(), rows.emplace_back());
  return rows;
}

void write_row(const SQLite::Database& database, const std::string& table, const google::protobuf::MessageLite& message,
               std::uint64_t id = 1) {
  SQLite::Statement insert(database, "INSERT OR REPLACE INTO " + table + " VALUES (?, ?)");
  insert.bind(1, as_stored(id));
  bind_bytes(insert, 2, proto::seal(message));
  insert.exec();
}

void read_row(SQLite::Statement& row, std::int64_t id, disk::v1::Chunk& chunk) {
  chunk.set_checksum(UINT64_MAX);
  try {
    row.tryReset();
    row.bind(1, id);
    if (!row.executeStep()) return;
    chunk.set_checksum(row.getColumn(0).getInt64());
    chunk.set_data(row.getColumn(1).getString());
  } catch (const SQLite::Exception& error) {
    if (error.getErrorCode() != SQLITE_CORRUPT) throw;
  }
}

}  // namespace

WorldFile::WorldFile(const std::filesystem::path& path, Access access) : path_(path) {
  // A relative path that starts with "file:" would be taken for a URI.
  const auto open = [&](int flags) {
    database_ = std::make_unique<SQLite::Database>(absolute(path).string(), flags, busy_timeout_ms);
  };
  if (access == Access::create) {
    open(SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    database_->exec("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF");
    return;
  }
  reading(path_, [&] {
    open(access == Access::read ? SQLite::OPEN_READONLY : SQLite::OPEN_READWRITE);
    database_->exec("BEGIN");
    read_header();
  });
  if (access == Access::read) return;
  database_->exec("COMMIT");
  // With `secure_delete`, which some systems turn on, every chunk would be written twice.
  constexpr const char* settings = R"(
    PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF;
    PRAGMA journal_size_limit = 16777216)";
  writing(path_, [&] { database_->exec(settings); });
  // A reader who may not write to the folder needs the log's files to be there.
  int keep_log = 1;
  sqlite3_file_control(database_->getHandle(), "main", SQLITE_FCNTL_PERSIST_WAL, &keep_log);
}

WorldFile::~WorldFile() = default;

void WorldFile::read_header() {
  if (database_->execAndGet("SELECT count(*) FROM sqlite_master").getInt() == 0) throw proto::Malformed("it is empty");
  if (database_->execAndGet("PRAGMA application_id").getInt() != application_id) {
    throw formats::InputError(shown(path_) + " is a database, but not a Cairn world");
  }
  version_found_ = database_->execAndGet("PRAGMA user_version").getUInt();
  require_readable_version(path_, version_found_, format_version);
  checkpoint_ = read_only_row<disk::v1::Checkpoint>(*database_, "checkpoint");
  const std::uint64_t last_entry = database_->execAndGet("SELECT max(tick) FROM journal").getInt64();
  last_journalled_ = std::max(last_entry, checkpoint_.progress().tick());
}

disk::v1::Setup WorldFile::setup() const { return read_only_row<disk::v1::Setup>(*database_, "setup"); }

bool WorldFile::read_chunks(const std::function<void(const Chunks&)>& take) const {
  // The index alone answers this, so a damaged page of the table spoils only its own chunks.
  SQLite::Statement keys(*database_, "SELECT x, y, z, rowid, max(epoch) FROM chunks WHERE epoch <= ? GROUP BY x, z, y");
  SQLite::Statement row(*database_, "SELECT checksum, data FROM chunks WHERE rowid = ?");
  keys.bind(1, as_stored(checkpoint_.epoch()));
  Chunks chunks;
  std::uint64_t digest = 0;
  while (keys.executeStep()) {
    const sim::ChunkPos pos{keys.getColumn(0).getInt(), keys.getColumn(1).getInt(), keys.getColumn(2).getInt()};
    disk::v1::Chunk& chunk = chunks.emplace_back();
    proto::write(pos, chunk.mutable_position());
    read_row(row, keys.getColumn(3).getInt64(), chunk);
    digest ^= sim::share_of_hash(pos, chunk.checksum());
    if (chunks.size() == rows_at_a_time) take(std::exchange(chunks, {}));
  }
  take(chunks);
  return digest == checkpoint_.digest();
}

void WorldFile::read_journal(std::vector<disk::v1::JournalEntry>& entries) const {
  std::uint64_t reached = checkpoint_.progress().tick();
  SQLite::Statement query(*database_, "SELECT data FROM journal ORDER BY tick");
  const auto damage = [&](std::string_view what) {
    return proto::Malformed(fmt::format("its journal has {} after tick {}", what, reached));
  };
  for (disk::v1::JournalEntry entry; query.executeStep(); entries.push_back(entry)) {
    try {
      proto::unseal(query.getColumn(0).getString(), entry);
    } catch (const proto::Malformed&) {
      throw damage("an entry that fails its checksum");
    }
    if (entry.previous() > reached || entry.tick() <= reached) throw damage("a gap");
    reached = entry.tick();
  }
}

History WorldFile::read_history() const {
  return {checkpoint_.history(), read_rows<History::Block>(*database_, "deeds")};
}

PlayerRecords WorldFile::read_players() const { return read_rows<disk::v1::PlayerRecord>(*database_, "players"); }

StoredValues WorldFile::read_storage() const {
  StoredValues stored;
  for (const disk::v1::Stored& row : read_rows<disk::v1::Stored>(*database_, "storage")) {
    disk::v1::Value value;
    proto::parse(stored[row.key()] = row.value(), value);
  }
  return stored;
}

void WorldFile::copy_to(const std::filesystem::path& path) {
  database_->tryExec("COMMIT");
  SQLite::Statement copy(*database_, "VACUUM INTO ?");
  copy.bind(1, absolute(path).string());
  copy.exec();
}

void WorldFile::create(sim::Engine& simulation, const History& history, const PlayerRecords& players,
                       const StoredValues& stored) {
  SQLite::Transaction transaction(*database_);
  database_->exec(fmt::format("PRAGMA application_id = {}; {}", application_id, schema));
  write_row(*database_, "setup", encode_setup(simulation));
  std::uint64_t digest = 0;
  encode_all_chunks(simulation, [&](const Chunks& chunks) { digest ^= insert_chunks(chunks); });
  insert_checkpoint(encode_progress(simulation.progress()), history, digest);
  insert_players(players);
  insert_stored(stored);
  transaction.commit();
  simulation.forget_unsaved();
}

void WorldFile::tidy() {
  SQLite::Statement remove(*database_, R"(
    DELETE FROM chunks AS old WHERE epoch > ?1 OR EXISTS (
      SELECT 1 FROM chunks WHERE (x, z, y) = (old.x, old.z, old.y) AND epoch > old.epoch AND epoch <= ?1))");
  remove.bind(1, as_stored(checkpoint_.epoch()));
  writing(path_, [&] { remove.exec(); });
}

void WorldFile::insert_players(const PlayerRecords& players) {
  database_->exec(players_table);
  for (const disk::v1::PlayerRecord& record : players) {
    if (record.forgotten()) {
      database_->exec(fmt::format("DELETE FROM players WHERE id = {}", record.player().number()));
    } else {
      write_row(*database_, "players", record, record.player().number());
    }
  }
}

void WorldFile::insert_stored(const StoredValues& stored) {
  if (stored.empty()) return;
  database_->exec(storage_table);
  SQLite::Statement insert(*database_, "INSERT OR REPLACE INTO storage VALUES (?, ?)");
  SQLite::Statement remove(*database_, "DELETE FROM storage WHERE id = ?");
  disk::v1::Stored row;
  for (const auto& [key, value] : stored) {
    row.set_key(key);
    row.set_value(value);
    SQLite::Statement& write = value.empty() ? remove : insert;
    write.reset();
    bind_bytes(write, 1, key);
    if (!value.empty()) bind_bytes(write, 2, proto::seal(row));
    write.exec();
  }
}

void WorldFile::append(std::span<disk::v1::JournalEntry> entries, const PlayerRecords& players,
                       const StoredValues& stored) {
  SQLite::Transaction transaction(*database_);
  if (!players.empty()) insert_players(players);
  insert_stored(stored);
  // A sync that reported failure may still have left its rows.
  SQLite::Statement insert(*database_, "INSERT OR REPLACE INTO journal VALUES (?, ?)");
  std::uint64_t last = last_journalled_, before = journalled_before_;
  for (disk::v1::JournalEntry& entry : entries) {
    if (entry.tick() != last) before = std::exchange(last, entry.tick());
    entry.set_previous(before);
    insert.reset();
    insert.bind(1, as_stored(entry.tick()));
    bind_bytes(insert, 2, proto::seal(entry));
    insert.exec();
  }
  transaction.commit();
  last_journalled_ = last;
  journalled_before_ = before;
}

std::uint64_t WorldFile::insert_chunks(const Chunks& chunks) {
  SQLite::Statement old(*database_, R"(
    SELECT checksum FROM chunks WHERE x = ?1 AND y = ?2 AND z = ?3 AND epoch <= ?4 ORDER BY epoch DESC LIMIT 1)");
  SQLite::Statement insert(*database_, "INSERT OR REPLACE INTO chunks VALUES (?1, ?2, ?3, ?4, ?5, ?6)");
  std::uint64_t digest_change = 0;
  for (const disk::v1::Chunk& chunk : chunks) {
    const sim::ChunkPos pos = proto::read_chunk(chunk.position());
    const std::uint64_t before = aim(old, pos, checkpoint_.epoch()).executeStep() ? old.getColumn(0).getInt64() : 0;
    if (before == chunk.checksum()) continue;
    digest_change ^= sim::share_of_hash(pos, before) ^ sim::share_of_hash(pos, chunk.checksum());
    aim(insert, pos, checkpoint_.epoch() + 1).bind(5, as_stored(chunk.checksum()));
    bind_bytes(insert, 6, chunk.data());
    insert.exec();
  }
  return digest_change;
}

disk::v1::Checkpoint WorldFile::insert_checkpoint(const disk::v1::Progress& progress, const History& history,
                                                  std::uint64_t digest_change) {
  database_->exec(fmt::format("{}; DELETE FROM deeds WHERE id < {}", deeds_table, history.first()));
  for (std::uint64_t id = std::max(history.first(), checkpoint_.history().end()); id < history.end(); ++id)
    write_row(*database_, "deeds", history.block(id), id);
  disk::v1::Checkpoint next;
  *next.mutable_history() = history.ends();
  next.set_epoch(checkpoint_.epoch() + 1);
  next.set_digest(checkpoint_.digest() ^ digest_change);
  *next.mutable_progress() = progress;
  write_row(*database_, "checkpoint", next);
  // In the same transaction, so that an older world becomes one of this version all at once.
  database_->exec(fmt::format("PRAGMA user_version = {}", format_version));
  SQLite::Statement trim(*database_, "DELETE FROM journal WHERE tick <= ?");
  trim.bind(1, as_stored(progress.tick()));
  trim.exec();
  return next;
}

void WorldFile::stage(const Chunks& chunks) {
  SQLite::Transaction transaction(*database_);
  const std::uint64_t digest_change = insert_chunks(chunks);
  transaction.commit();
  staged_digest_ ^= digest_change;
}

void WorldFile::commit(const disk::v1::Progress& progress, const History& history, const disk::v1::Setup* setup) {
  SQLite::Transaction transaction(*database_);
  if (setup != nullptr) write_row(*database_, "setup", *setup);
  disk::v1::Checkpoint next = insert_checkpoint(progress, history, staged_digest_);
  transaction.commit();
  checkpoint_ = std::move(next);
  staged_digest_ = 0;
}

void WorldFile::sweep(std::span<const sim::ChunkPos> chunks) {
  SQLite::Transaction transaction(*database_);
  // Two statements: in one, SQLite may remove a blank row first, and then take the row that it replaced for the latest.
  SQLite::Statement replaced(*database_, R"(
    DELETE FROM chunks WHERE x = ?1 AND y = ?2 AND z = ?3 AND epoch < ?4 AND EXISTS (
      SELECT 1 FROM chunks WHERE x = ?1 AND y = ?2 AND z = ?3 AND epoch = ?4))");
  SQLite::Statement blank(*database_,
                          "DELETE FROM chunks WHERE x = ?1 AND y = ?2 AND z = ?3 AND epoch = ?4 AND checksum = 0");
  for (const sim::ChunkPos chunk : chunks) {
    for (SQLite::Statement* remove : {&replaced, &blank}) aim(*remove, chunk, checkpoint_.epoch()).exec();
  }
  transaction.commit();
}

}  // namespace cairn::formats
