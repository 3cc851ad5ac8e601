#pragma once

#include "sim/paging/column_store.hpp"

namespace cairn::sim {

/// Some chunks as they were at one moment. Any thread may read it while the world goes on, since the world copies a
/// layer before it next writes to it.
class Snapshot {
 public:
  /// In order.
  [[nodiscard]] const std::vector<ChunkPos>& chunks() const { return chunks_; }
  /// Hands over the bits of each ChunkDiff, until `take` returns false. Whatever is slow about that,
  /// such as making terrain, happens here and not when the snapshot is made.
  void read(const std::function<bool(ChunkPos, const Chunk&)>& take) const;

 private:
  friend class World;

  /// The chunks of one column.
  struct Part {
    std::span<const ChunkPos> chunks;
    std::vector<ChunkCopy> borrowed{};  ///< None, if the column was not in memory.
  };

  std::vector<ChunkPos> chunks_;
  std::vector<Part> parts_;
  std::set<ColumnPos> swapped_;  ///< These are read from the swap, so they must not be put there again meanwhile.
  const ColumnStore* store_ = nullptr;
};

}  // namespace cairn::sim
