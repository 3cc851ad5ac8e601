#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "cairn/v1/cairn.pb.h"
#include "core/chunk.hpp"

namespace cairn::client {

/// A copy of one channel of the subscribed region. What it does not hold is air.
class Mirror {
 public:
  using Chunks = std::unordered_map<sim::ChunkPos, sim::Chunk, sim::PosHash>;

  /// Applies `ChunkData.data` to a chunk that has this checksum.
  using Decoder = std::function<void(std::string_view data, std::uint64_t checksum, sim::Chunk& chunk)>;

  explicit Mirror(v1::Channel channel) : channel_(channel) {}

  /// Takes in a snapshot, delta or unload of its channel, and ignores all else. Throws proto::Malformed.
  void apply(const v1::ServerMessage& message, const Decoder& decoder = {});

  void clear() { *this = Mirror(channel_); }
  /// Tells the server what it holds.
  void list_known(v1::Subscribe* to) const;

  [[nodiscard]] const sim::Chunk& chunk(sim::ChunkPos pos) const;
  /// Its `level` is the wire's byte, whatever the channel and the material.
  [[nodiscard]] sim::Cell at(sim::CellPos pos) const;
  [[nodiscard]] const Chunks& chunks() const { return chunks_; }
  /// How often a chunk did not match the server's checksum.
  [[nodiscard]] std::uint64_t mismatches() const { return mismatches_; }
  /// Each chunk that it holds now matched its last checksum.
  [[nodiscard]] bool verified() const { return wrong_.empty(); }

 private:
  v1::Channel channel_;
  Chunks chunks_;
  std::unordered_map<sim::ChunkPos, std::uint64_t, sim::PosHash> checksums_;
  std::unordered_set<sim::ChunkPos, sim::PosHash> wrong_;
  std::uint64_t mismatches_ = 0;
};

}  // namespace cairn::client
