#pragma once

#include <map>
#include <mutex>

#include "sim/paging/column_store.hpp"

namespace cairn::sim {

class MemorySwap final : public Swap {
 public:
  bool put(ColumnPos column, std::span<const LooseChunk> chunks) override {
    const std::lock_guard lock(mutex_);
    columns_[column] = copies_of(chunks);
    return true;
  }
  std::vector<LooseChunk> get(ColumnPos column) override {
    const std::lock_guard lock(mutex_);
    ++reads;
    return copies_of(columns_.at(column));
  }

  int reads = 0;

 private:
  static std::vector<LooseChunk> copies_of(std::span<const LooseChunk> chunks) {
    std::vector<LooseChunk> copies;
    for (const LooseChunk& chunk : chunks) copies.emplace_back(LooseChunk{chunk.pos}).cells->toggle(*chunk.cells);
    return copies;
  }

  std::mutex mutex_;
  std::map<ColumnPos, std::vector<LooseChunk>> columns_;
};

}  // namespace cairn::sim
