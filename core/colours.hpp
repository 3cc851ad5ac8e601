#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace cairn::sim {

/// The index of the closest in a palette that is not empty. Colours are 0xRRGGBB.
inline std::size_t nearest_colour(std::span<const std::uint32_t> palette, std::uint32_t colour) {
  const auto distance = [&](std::uint32_t other) {
    int sum = 0;
    for (const int shift : {0, 8, 16}) {
      const int difference = static_cast<int>(colour >> shift & 0xff) - static_cast<int>(other >> shift & 0xff);
      sum += difference * difference;
    }
    return sum;
  };
  return std::ranges::min_element(palette, {}, distance) - palette.begin();
}

}  // namespace cairn::sim
