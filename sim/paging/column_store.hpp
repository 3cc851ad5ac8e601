#pragma once

#include <functional>
#include <set>
#include <shared_mutex>
#include <span>
#include <unordered_map>

#include "sim/grid/column.hpp"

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
class Swap {
 public:
  virtual ~Swap() = default;

  /// Replaces what it has of the column. Returns false if it cannot, and the column then stays in memory.
  virtual bool put(ColumnPos column, std::span<const LooseChunk> chunks) = 0;
  /// For any thread.
  [[nodiscard]] virtual std::vector<LooseChunk> get(ColumnPos column) = 0;
};

/// What a chunk with this checksum of its stored planes adds, by XOR, to the hash of a world.
inline std::uint64_t share_of_hash(ChunkPos chunk, std::uint64_t checksum) {
  return checksum == 0 ? 0 : combine(checksum, corner_of(chunk));
}

/// The columns of a paged world that are in memory. Any other is made when it is first read, from the generator and the
/// swap, so a reader cannot tell which were there.
///
/// In a save a chunk is a difference: its cells XOR the generated ones, which is blank if nothing changed.
class ColumnStore {
 public:
  /// Without a generator, the world starts as air. Without a swap, changed columns stay in memory.
  ColumnStore(const Box& bounds, const Materials& materials, std::shared_ptr<const Generator> generator,
              std::shared_ptr<Swap> swap);

  [[nodiscard]] const Generator* generator() const { return generator_.get(); }
  /// For any thread. The column must be in the world, and stays good until it is dropped.
  Column& load(ColumnPos pos);
  /// Null if it is not in memory.
  Column* find(ColumnPos pos) const;
  /// Counts as a use. Returns false if it is not in memory.
  bool touch(ColumnPos pos);

  /// The slow half of `load`. It reads nothing that changes, so any thread may call it while the world runs.
  [[nodiscard]] std::unique_ptr<Column> generate(ColumnPos pos) const;
  /// The other half. If the column has been loaded meanwhile, that one stays.
  Column& admit(std::unique_ptr<Column> generated);
  /// For a world that begins to page. The column's hashes must be fresh.
  void take_over(std::unique_ptr<Column> column);

  /// The chunks that differ from what was generated, as far as `note_altered` has been told.
  [[nodiscard]] const std::set<ChunkPos>& altered() const { return altered_; }
  void note_altered(ChunkPos chunk, bool differs);
  /// Turns cells into differences, or back. The chunks must be of one column. For any thread.
  void toggle_generated(std::span<const LooseChunk> chunks) const;
  /// The chunks must be of one column. It is not loaded for this.
  [[nodiscard]] std::vector<LooseChunk> differences(std::span<const ChunkPos> chunks) const;
  /// The same for a column that has been dropped and was altered. For any thread, while it is not swapped again.
  [[nodiscard]] std::vector<LooseChunk> swapped_diffs(std::span<const ChunkPos> chunks) const;

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  void note_growth(std::ptrdiff_t bytes) { bytes_ += bytes; }
  [[nodiscard]] std::size_t size() const { return columns_.size(); }
  /// Marks the passing of time, by which use is dated.
  void age() { ++now_; }
  [[nodiscard]] bool was_used(ColumnPos pos, std::uint64_t last_ages) const;
  /// Those that were not used in so many last ages, the longest unused first.
  [[nodiscard]] std::vector<ColumnPos> unused(std::uint64_t last_ages) const;

  /// Whether something would be lost with the column. The hashes must be fresh.
  [[nodiscard]] bool needs_swapping(ColumnPos pos) const;
  /// Returns false if the swap does not take it.
  bool swap_out(ColumnPos pos);
  /// It must not need shelving.
  void drop(ColumnPos pos);

 private:
  [[nodiscard]] std::vector<ChunkPos> altered_in(ColumnPos column) const;
  Column& insert(std::unique_ptr<Column> column);

  Box bounds_;
  const Materials& materials_;
  std::shared_ptr<const Generator> generator_;
  std::shared_ptr<Swap> swap_;
  mutable std::shared_mutex mutex_;
  std::unordered_map<ColumnPos, std::unique_ptr<Column>, PosHash> columns_;
  std::set<ChunkPos> altered_;
  std::size_t bytes_ = 0;
  std::uint64_t now_ = 0;
};

}  // namespace cairn::sim
