#include "server/audience/places.hpp"

namespace cairn::server {

void Places::add(const sim::Box& box) {
  const int at = static_cast<int>(size_++ % per_word);
  Block& block = at == 0 ? blocks_.emplace_back() : blocks_.back();
  block.low_x[at] = box.low.x;
  block.low_y[at] = box.low.y;
  block.low_z[at] = box.low.z;
  block.high_x[at] = box.high.x;
  block.high_y[at] = box.high.y;
  block.high_z[at] = box.high.z;
  if (!box.empty()) block.used |= sim::bit(at);
}

std::uint32_t Places::overlapping(const sim::Box& region, std::size_t word) const {
  if (region.empty()) return 0;
  const Block& block = blocks_[word];
  const auto [low, high] = region;
  std::uint32_t apart = 0;
  for (int at = 0; at < per_word; ++at) {
    const auto exceeds = [](std::int32_t one, std::int32_t other) { return -static_cast<std::uint32_t>(one > other); };
    apart |= (exceeds(block.low_x[at], high.x) | exceeds(block.low_y[at], high.y) | exceeds(block.low_z[at], high.z) |
              exceeds(low.x, block.high_x[at]) | exceeds(low.y, block.high_y[at]) | exceeds(low.z, block.high_z[at])) &
             sim::single_bits[at];
  }
  return block.used & ~apart;
}

}  // namespace cairn::server
