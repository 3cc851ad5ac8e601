#pragma once

#include <unordered_map>

#include "server/net/peer.hpp"
#include "server/source.hpp"

namespace cairn::server {

/// One channel's watched chunks, each as its watchers have it. Whatever is sent of a chunk is encoded here, once.
class Feed {
 public:
  struct Change {
    sim::ChunkPos chunk;
    Frame delta{};  ///< Null if no one watches the chunk.
  };

  Feed(v1::Channel channel, Source& source) : channel_(channel), source_(source) {}

  [[nodiscard]] v1::Channel channel() const { return channel_; }
  [[nodiscard]] bool is_blank(sim::ChunkPos pos) const { return source_.world().is_known_blank(pos); }

  /// Catches up with a tick. Leaves out the watched chunks that turn out to be the same.
  std::vector<Change> advance(const std::vector<sim::ChunkLayers>& changed);

  void watch(sim::ChunkPos pos) { ++entries_[pos].watchers; }
  void unwatch(sim::ChunkPos pos);

  [[nodiscard]] bool has_snapshot(sim::ChunkPos pos) const;
  /// In parallel. The chunks must be watched, and distinct.
  void encode_snapshots(const std::vector<sim::ChunkPos>& chunks);
  [[nodiscard]] const Frame& snapshot(sim::ChunkPos pos) const { return entries_.at(pos).snapshot; }
  /// Of the chunk as its snapshot has it.
  [[nodiscard]] std::uint64_t checksum(sim::ChunkPos pos) const { return entries_.at(pos).checksum; }

 private:
  struct Entry {
    int watchers = 0;
    sim::Chunk shadow;
    Frame snapshot;
    std::uint64_t checksum = 0;
  };

  /// Generates and analyses what reading these chunks will need.
  void prepare(std::span<const sim::ChunkPos> chunks);
  /// What the channel shows of a chunk.
  const sim::Chunk& source_of(sim::ChunkPos pos, std::optional<sim::Chunk>& scratch) const;
  /// Makes the shadow current in these layers, and returns the delta that does the same.
  std::string refresh(sim::ChunkPos pos, sim::LayerMask layers, Entry& entry, std::uint64_t& checksum) const;
  void describe(sim::ChunkPos pos, std::string data, std::uint64_t checksum, v1::ChunkData* to) const;

  v1::Channel channel_;
  Source& source_;
  std::unordered_map<sim::ChunkPos, Entry, sim::PosHash> entries_;
};

}  // namespace cairn::server
