#pragma once

#include <string>
#include <string_view>

#include "core/chunk.hpp"

namespace cairn::proto {

/// The first byte of chunk data. Reading `disk` also takes the two before it, which have fewer planes, and reading
/// `wire` also takes the two after that.
enum class ChunkFormat : char { wire = 1, disk_of_cells, disk_without_verdicts, disk, compact, surfaces };

/// What turns `before` into `after` in these layers; empty if they are the same. docs/protocol.md has the format.
std::string encode_delta(const sim::Chunk& before, const sim::Chunk& after, sim::LayerMask layers = sim::all_layers,
                         ChunkFormat format = ChunkFormat::wire);

/// A snapshot is the delta from air.
inline std::string encode_snapshot(const sim::Chunk& chunk, ChunkFormat format = ChunkFormat::wire) {
  return encode_delta(sim::Chunk::blank(), chunk, sim::all_layers, format);
}

/// Whether every client reads it.
inline bool is_plain(std::string_view delta) {
  return delta.empty() || ChunkFormat{delta.front()} == ChunkFormat::wire;
}

/// Returns the layers that it wrote to. Throws Malformed, and then leaves the chunk as it was.
sim::LayerMask apply_delta(std::string_view delta, sim::Chunk& chunk, ChunkFormat format = ChunkFormat::wire);

}  // namespace cairn::proto
