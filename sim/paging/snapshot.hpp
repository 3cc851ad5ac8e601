#pragma once

#include "sim/paging/column_store.hpp"

namespace cairn::sim {

/// Some chunks as they were when a world lent them. Any thread may read it while the world goes on.
class Snapshot {
 public:
  /// In order.
  [[nodiscard]] const std::vector<ChunkPos>& chunks() const { return chunks_; }
  /// Hands over each in the form that World::exchange takes, until `take` returns false. Whatever is slow about that,
  /// such as making terrain, happens here and not when the snapshot is made.
  void read(const std::function<bool(ChunkPos, const Chunk&)>& take) const;

 private:
  friend class World;

  /// The chunks of one column.
  struct Part {
    std::span<const ChunkPos> chunks;
    std::vector<LooseChunk> borrowed{};  ///< None, if the column was not in memory.
  };

  std::vector<ChunkPos> chunks_;
  std::vector<Part> parts_;
  std::set<ColumnPos> swapped_;  ///< These are read from the swap, so they must not be put there again meanwhile.
  const ColumnStore* cache_ = nullptr;
};

}  // namespace cairn::sim
