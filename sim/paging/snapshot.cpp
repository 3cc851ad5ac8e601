#include "sim/paging/snapshot.hpp"

namespace cairn::sim {

void Snapshot::read(const std::function<bool(ChunkPos, const Chunk&)>& take) const {
  const auto differences_of = [&](const Part& part) {
    if (swapped_.contains(part.chunks.front().column())) return cache_->swapped_diffs(part.chunks);
    std::vector<LooseChunk> copies = blank_chunks(part.chunks);
    for (std::size_t i = 0; i < part.borrowed.size(); ++i) copies[i].cells->toggle(*part.borrowed[i].cells);
    if (!part.borrowed.empty()) cache_->toggle_generated(copies);
    return copies;
  };
  const auto take_all = [&](const std::vector<LooseChunk>& chunks) {
    return std::ranges::all_of(chunks, [&](const LooseChunk& chunk) { return take(chunk.pos, *chunk.cells); });
  };
  for (const Part& part : parts_) {
    if (!(cache_ == nullptr ? take_all(part.borrowed) : take_all(differences_of(part)))) return;
  }
}

}  // namespace cairn::sim
