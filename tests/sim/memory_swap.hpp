#pragma once

#include <map>
#include <mutex>

#include "sim/paging/column_store.hpp"

namespace cairn::sim {

class MemorySwap final : public Swap {
 public:
  bool put(ColumnPos column, std::span<const ChunkCopy> chunks) override {
    const std::lock_guard lock(mutex_);
    columns_[column] = copies_of(chunks);
    return true;
  }
  std::vector<ChunkCopy> get(ColumnPos column) override {
    const std::lock_guard lock(mutex_);
    ++reads;
    return copies_of(columns_.at(column));
  }

  int reads = 0;

 private:
  static std::vector<ChunkCopy> copies_of(std::span<const ChunkCopy> chunks) {
    std::vector<ChunkCopy> copies;
    for (const ChunkCopy& chunk : chunks) copies.push_back(ChunkCopy::of(chunk.pos, *chunk.cells));
    return copies;
  }

  std::mutex mutex_;
  std::map<ColumnPos, std::vector<ChunkCopy>> columns_;
};

}  // namespace cairn::sim
