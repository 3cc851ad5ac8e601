#pragma once

#include <string>
#include <string_view>

#include "sim/world/chunk.hpp"

namespace cairn::proto {

/// What turns `before` into `after` in these layers; empty if they are the same. docs/protocol.md has the format.
std::string encode_delta(const sim::Chunk& before, const sim::Chunk& after, sim::LayerMask layers = sim::all_layers);

/// A snapshot is the delta from air.
inline std::string encode_snapshot(const sim::Chunk& chunk) { return encode_delta(sim::Chunk::blank(), chunk); }

/// Throws Malformed, and then leaves the chunk as it was.
void apply_delta(std::string_view delta, sim::Chunk& chunk);

}  // namespace cairn::proto
