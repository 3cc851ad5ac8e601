#include "sim/bodies/cells/setting.hpp"

namespace cairn::sim::rigid {

void Setting::add(const Box& box, std::size_t blocks) {
  boxes_.push_back(box);
  progress_.push_back({box.low.x, static_cast<int>(std::max<std::size_t>(1, box.size().x * blocks_per_tick / blocks))});
}

void Setting::step(const Tick& tick) {
  if (boxes_.empty()) return;
  Box slab = boxes_.front();
  auto& [next_x, slab_width] = progress_.front();
  slab.low.x = next_x;
  slab.high.x = std::min(slab.high.x, (next_x += slab_width) - 1);
  write_by_chunk(tick.world, tick.workers, slab, [&](Column& column, const Box& part) {
    for (int y = part.low.y; y <= part.high.y; ++y) {
      const Chunk& chunk = column.chunk(chunk_index(y));
      (find_blocks(tick.kernels, chunk, within_chunk(y), BlockState::setting) &= Footprint::of(part))
          .for_each_spot([&](int spot) {
            Cell cell = column.at(spot, y);
            cell.state = BlockState::fixed;
            column.shift(spot, y, cell);
          });
    }
  });
  if (next_x <= boxes_.front().high.x) return;
  boxes_.erase(boxes_.begin());
  progress_.erase(progress_.begin());
}

void Setting::list_awake(const World&, std::vector<ChunkPos>& chunks) const {
  for (const Box& box : boxes_) box.for_each_chunk([&](ChunkPos chunk) { chunks.push_back(chunk); });
}

void Setting::save(StateWriter& writer) const {
  for (std::size_t i = 0; i < boxes_.size(); ++i) {
    if (i == 0) writer(boxes_.size());
    writer(boxes_[i].low, boxes_[i].high, progress_[i]);
  }
}

void Setting::restore(StateReader& reader, const World& world) {
  constexpr int widest = 2 * BodyShape::widest;
  std::size_t count = 0;
  for (reader(count); boxes_.size() < count;) {
    Box& box = boxes_.emplace_back();
    Progress& progress = progress_.emplace_back();
    reader(box.low, box.high, progress);
    if (!world.bounds().contains(box) || !Box{{1, 1, 1}, {widest, widest, widest}}.contains(box.size()) ||
        !box.contains(CellPos{progress.next_x, box.low.y, box.low.z}) || progress.slab_width < 1 ||
        progress.slab_width > widest)
      throw std::invalid_argument("a body that is setting is outside the world or out of range");
  }
}

std::uint64_t Setting::hash(std::uint64_t so_far, Workers& /*workers*/) const {
  for (const auto& [next_x, slab_width] : progress_) so_far = combine(combine(so_far, next_x), slab_width);
  return so_far;
}

}  // namespace cairn::sim::rigid
