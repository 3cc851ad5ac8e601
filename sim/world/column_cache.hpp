#pragma once

#include <functional>
#include <set>
#include <shared_mutex>
#include <span>
#include <unordered_map>

#include "sim/world/column.hpp"

namespace cairn::sim {

/// What a world's columns hold before anything changes them. It is a pure function, for any thread.
class Generator {
 public:
  virtual ~Generator() = default;

  /// From the bottom. Blank chunks may be left out.
  [[nodiscard]] virtual std::vector<LooseChunk> generate(ColumnPos column) const = 0;
  /// Above this height it makes only air.
  [[nodiscard]] virtual int highest() const = 0;
  [[nodiscard]] virtual std::bitset<256> materials() const = 0;
};

/// Where changed columns wait while they are out of memory.
class Shelf {
 public:
  virtual ~Shelf() = default;

  /// Replaces what it has of the column. Returns false if it cannot, and the column then stays in memory.
  virtual bool put(ColumnPos column, std::span<const LooseChunk> chunks) = 0;
  /// For any thread.
  [[nodiscard]] virtual std::vector<LooseChunk> get(ColumnPos column) = 0;
};

/// What a chunk with this checksum of its stored planes adds, by XOR, to the hash of a world.
inline std::uint64_t share_of_hash(ChunkPos chunk, std::uint64_t checksum) {
  return checksum == 0 ? 0 : combine(checksum, corner_of(chunk));
}

/// The columns of a generated world that are in memory. Any other is made when it is first read, from the generator
/// and the shelf, so a reader cannot tell which were there.
///
/// Outside of memory a chunk is a difference: its cells XOR the generated ones, which is blank if nothing changed.
class ColumnCache {
 public:
  /// Without a shelf, changed columns stay in memory.
  ColumnCache(const Box& bounds, const Materials& materials, std::shared_ptr<const Generator> generator,
              std::shared_ptr<Shelf> shelf);

  [[nodiscard]] const Generator& generator() const { return *generator_; }
  /// For any thread. The column must be in the world, and stays good until the next `trim`.
  Column& load(ColumnPos pos);
  /// Null if it is not in memory.
  Column* find(ColumnPos pos) const;

  /// The chunks that differ from what was generated, as far as `note_altered` has been told.
  [[nodiscard]] const std::set<ChunkPos>& altered() const { return altered_; }
  void note_altered(ChunkPos chunk, bool differs);
  /// Turns cells into differences, or back. The chunks must be of one column.
  void toggle_generated(std::span<const LooseChunk> chunks) const;
  /// The chunks must be of one column. It is not loaded for this.
  [[nodiscard]] std::vector<LooseChunk> differences(std::span<const ChunkPos> chunks) const;

  /// As of the last `trim`, plus what was loaded since.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] std::size_t size() const { return columns_.size(); }
  /// Marks the passing of time, by which use is dated.
  void age() { ++now_; }
  /// Drops columns, longest unused first, until the rest fit or were all used in the last `spared` ages. The hashes
  /// must be fresh. Returns those that it dropped.
  std::vector<ColumnPos> trim(std::size_t most_bytes, std::uint64_t spared,
                              const std::function<bool(ColumnPos)>& is_pinned);

 private:
  [[nodiscard]] std::vector<ChunkPos> altered_in(ColumnPos column) const;
  [[nodiscard]] std::unique_ptr<Column> make(ColumnPos pos) const;
  /// Returns whether nothing would be lost with the column.
  bool shelve(const Column& column);

  Box bounds_;
  const Materials& materials_;
  std::shared_ptr<const Generator> generator_;
  std::shared_ptr<Shelf> shelf_;
  mutable std::shared_mutex mutex_;
  std::unordered_map<ColumnPos, std::unique_ptr<Column>, PosHash> columns_;
  std::set<ChunkPos> altered_;
  std::size_t bytes_ = 0;
  std::uint64_t now_ = 0;
};

}  // namespace cairn::sim
