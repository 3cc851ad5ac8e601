#include "sim/paging/snapshot.hpp"

namespace cairn::sim {

void Snapshot::read(const std::function<bool(ChunkPos, const Chunk&)>& take) const {
  const auto diffs_of = [&](const Part& part) {
    if (swapped_.contains(part.chunks.front().column())) return store_->swapped_diffs(part.chunks);
    std::vector<ChunkCopy> copies;
    for (const ChunkCopy& chunk : part.borrowed) copies.push_back(ChunkCopy::of(chunk.pos, *chunk.cells));
    return store_->make_diffs(part.chunks, std::move(copies));
  };
  const auto take_all = [&](const Part& part) {
    // Cells are their own diff from air, which spares the copies.
    if (store_->generator() == nullptr && !part.borrowed.empty())
      return std::ranges::all_of(part.borrowed, [&](const ChunkCopy& chunk) { return take(chunk.pos, *chunk.cells); });
    return std::ranges::all_of(diffs_of(part), [&](const ChunkDiff& diff) { return take(diff.pos, *diff.bits); });
  };
  for (const Part& part : parts_) {
    if (!take_all(part)) return;
  }
}

}  // namespace cairn::sim
