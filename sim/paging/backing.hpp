#pragma once

#include "core/chunk.hpp"

// Where a column comes from when it is not in memory.
namespace cairn::sim {

/// A chunk's cells, outside of any world.
struct ChunkCopy {
  ChunkPos pos;
  std::unique_ptr<Chunk> cells = std::make_unique<Chunk>();

  static ChunkCopy of(ChunkPos pos, const Chunk& original) {
    ChunkCopy copy{pos};
    copy.cells->toggle(original);
    return copy;
  }
};

/// A chunk as it is saved: its cells XOR those that were generated there. It is blank if nothing has changed.
struct ChunkDiff {
  ChunkPos pos;
  std::unique_ptr<Chunk> bits = std::make_unique<Chunk>();
};

/// What a world's columns hold before anything changes them. It is a pure function, for any thread.
class Generator {
 public:
  virtual ~Generator() = default;
  /// From the bottom. Blank chunks may be left out.
  [[nodiscard]] virtual std::vector<ChunkCopy> generate(ColumnPos column) const = 0;
  /// Above this height it makes only air.
  [[nodiscard]] virtual int highest() const = 0;
};

/// Where changed columns wait while they are out of memory.
class Swap {
 public:
  virtual ~Swap() = default;
  /// Replaces what it has of the column. Returns false if it cannot, and the column then stays in memory.
  virtual bool put(ColumnPos column, std::span<const ChunkCopy> chunks) = 0;
  /// For any thread.
  [[nodiscard]] virtual std::vector<ChunkCopy> get(ColumnPos column) = 0;
};

}  // namespace cairn::sim
