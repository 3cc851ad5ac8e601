#pragma once

#include "core/chunk.hpp"

namespace cairn::sim {

/// For a loop that is about to read these out of order, and would wait for each line of the cache in turn.
template <class Value>
void prefetch(const Value* values, int first, int beyond) {
  constexpr int line_values = (64 + sizeof(Value) - 1) / sizeof(Value);
  for (int at = first; at < beyond; at += line_values) __builtin_prefetch(values + at);
  asm volatile("");  // Or GCC takes the caller to do nothing, and drops it.
}

/// Each layer of a chunk is allocated by itself, so the processor cannot guess where the next is.
inline void prefetch_layer(const Chunk& chunk, Plane plane, int y, int first = 0, int beyond = layer_cells) {
  if ((chunk.mixed_layers(plane) & bit(y)) == 0) return;
  // A layer does not start on a line.
  __builtin_prefetch(chunk.layer(plane, y) + beyond - 1);
  __builtin_prefetch(&chunk.layers(std::min(y + 2, chunk_last)));
  prefetch(chunk.layer(plane, y), first, beyond);
}

}  // namespace cairn::sim
