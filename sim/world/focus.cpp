#include "sim/world/focus.hpp"

#include <utility>

namespace cairn::sim {

void Focus::set(Regions regions) {
  regions_ = std::move(regions);
  answers_.clear();
  ++version_;
}

bool Focus::covers(ColumnPos column) {
  if (!regions_) return true;
  const auto [answer, is_new] = answers_.try_emplace(column);
  if (is_new) answer->second = std::ranges::any_of(*regions_, [&](const Box& box) { return box.reaches(column); });
  return answer->second;
}

bool Focus::admits(ColumnPos column) {
  if (covers(column)) return true;
  paused_.insert(column);
  return false;
}

std::vector<ChunkLayers> Focus::sift(std::vector<ChunkLayers> work) {
  if (!regions_) return work;
  std::erase_if(work, [&](const ChunkLayers& entry) { return !admits(entry.chunk.column()); });
  return work;
}

std::vector<ColumnPos> Focus::take_resumed() {
  std::vector<ColumnPos> resumed;
  std::ranges::copy_if(paused_, std::back_inserter(resumed), [&](ColumnPos column) { return covers(column); });
  for (const ColumnPos column : resumed) paused_.erase(column);
  return resumed;
}

}  // namespace cairn::sim
