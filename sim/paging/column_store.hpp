// Every world keeps its columns here, whether or not it ever pages. One that is not in memory is made when it is first
// read, from the generator and the swap, so a reader cannot tell which were there.
//
// Readers look columns up on all threads at once, so the main index takes no lock and changes only between loops. What
// a reader has to load waits in a second index, under a lock, until the next `settle`.
#pragma once

#include <mutex>
#include <set>
#include <unordered_map>

#include "sim/grid/column.hpp"
#include "sim/grid/column_map.hpp"
#include "sim/paging/backing.hpp"

namespace cairn::sim {

/// What a chunk with this checksum of its stored planes adds, by XOR, to the hash of a world.
inline std::uint64_t share_of_hash(ChunkPos chunk, std::uint64_t checksum) {
  return checksum == 0 ? 0 : combine(checksum, corner_of(chunk));
}

class ColumnStore {
 public:
  /// Without a generator, the world starts as air. Without a swap, changed columns stay in memory.
  ColumnStore(const Box& bounds, const Materials& materials, std::shared_ptr<const Generator> generator,
              std::shared_ptr<Swap> swap);

  [[nodiscard]] const Generator* generator() const { return generator_.get(); }

  // For any thread. A column stays good until it is dropped.

  /// Null beyond the world, and where there is only air that no one has asked to `load`.
  Column* find(ColumnPos pos) {
    const Held* held = settled_.find(pos);
    return held != nullptr ? &use(*held) : is_air(pos) ? nullptr : &load(pos);
  }
  /// The column must be in the world.
  Column& load(ColumnPos pos);
  /// Null if it is not.
  [[nodiscard]] Column* in_memory(ColumnPos pos) const;
  /// Counts as a use. Returns false if `find` would have to load it.
  bool touch(ColumnPos pos);
  /// The slow half of `load`. It reads nothing that changes, so it may be called while the world runs.
  [[nodiscard]] std::unique_ptr<Column> generate(ColumnPos pos) const;
  /// The other half. If the column has been loaded meanwhile, that one stays.
  Column& admit(std::unique_ptr<Column> generated);

  /// As `load`, and quicker, but not for a parallel loop.
  Column& open(ColumnPos pos);
  /// Loads columns in parallel, which is quicker than leaving each to its first reader.
  void preload(std::span<const ColumnPos> columns, Workers& workers);

  /// The chunks that differ from what was generated, as far as `note_altered` has been told.
  [[nodiscard]] const std::set<ChunkPos>& altered() const { return altered_; }
  void note_altered(ChunkPos chunk, bool differs);

  // These take the chunks of one column.

  [[nodiscard]] std::vector<ChunkCopy> apply_diffs(std::span<ChunkDiff> diffs) const;
  /// For any thread. A chunk that has no copy is as it was generated.
  [[nodiscard]] std::vector<ChunkDiff> make_diffs(std::span<const ChunkPos> chunks,
                                                  std::vector<ChunkCopy> copies) const;
  /// The column is not loaded for this.
  [[nodiscard]] std::vector<ChunkDiff> diffs(std::span<const ChunkPos> chunks) const;
  /// For a column that was altered and has been dropped. For any thread, while it is not swapped out again.
  [[nodiscard]] std::vector<ChunkDiff> swapped_diffs(std::span<const ChunkPos> chunks) const;

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  void note_growth(std::ptrdiff_t bytes) { bytes_ += bytes; }

  /// Marks the passing of time, by which use is dated.
  void age();
  [[nodiscard]] bool was_used(ColumnPos pos, std::uint64_t last_ages) const;
  /// Those that were not used in so many last ages, the longest unused first.
  [[nodiscard]] std::vector<ColumnPos> unused(std::uint64_t last_ages);
  /// Whether something would be lost with the column. The hashes must be fresh.
  [[nodiscard]] bool needs_swapping(ColumnPos pos) const;
  /// Returns false if the swap does not take it.
  bool swap_out(ColumnPos pos);
  void drop(std::span<const ColumnPos> columns);

 private:
  struct Held {
    std::unique_ptr<Column> column;
    mutable std::uint64_t last_used = 0;
  };

  [[nodiscard]] Column& use(const Held& held) const {
    const std::atomic_ref last_used(held.last_used);
    if (last_used.load(std::memory_order_relaxed) != now_) last_used.store(now_, std::memory_order_relaxed);
    return *held.column;
  }
  [[nodiscard]] bool is_air(ColumnPos pos) const {
    return generator_ ? !bounds_.reaches(pos) : !has_dropped_ || !is_altered(pos);
  }
  [[nodiscard]] const Held* find_held(ColumnPos pos) const;
  [[nodiscard]] bool is_altered(ColumnPos column) const;
  [[nodiscard]] std::vector<ChunkCopy> copy_altered(const Column& column) const;
  void toggle_generated(std::span<const ChunkCopy> chunks) const;
  void settle();

  Box bounds_;
  const Materials& materials_;
  std::shared_ptr<const Generator> generator_;
  std::shared_ptr<Swap> swap_;
  ColumnMap<Held> settled_;
  mutable std::mutex mutex_;
  std::unordered_map<ColumnPos, Held, PosHash> loaded_;
  std::set<ChunkPos> altered_;
  std::size_t bytes_ = 0;
  std::uint64_t now_ = 0;
  bool has_dropped_ = false;
};

}  // namespace cairn::sim
