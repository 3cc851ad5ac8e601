#pragma once

#include "core/chunk.hpp"

namespace cairn::sim {

/// Each layer of a chunk is allocated by itself, so the processor cannot guess where the next is.
inline void prefetch_layer(const Chunk& chunk, Plane plane, int y, int first = 0, int beyond = layer_cells) {
  constexpr int cache_line = 64;
  if ((chunk.mixed_layers(plane) & bit(y)) == 0) return;
  const std::uint8_t* cells = chunk.layer(plane, y);
  for (int at = first; at < beyond; at += cache_line) __builtin_prefetch(cells + at);
  __builtin_prefetch(cells + beyond - 1);
  __builtin_prefetch(&chunk.layers(std::min(y + 2, chunk_last)));
  asm volatile("");  // Or GCC takes the function to do nothing, and drops the call.
}

}  // namespace cairn::sim
