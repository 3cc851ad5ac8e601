#pragma once

#include "proto/compact_delta.hpp"
#include "server/audience/chunk_cache.hpp"
#include "server/paging/loader.hpp"

namespace cairn::server {

/// Encodes one channel of a world. It keeps copies of chunks as they were last sent, from
/// which to make deltas. They are only a cache: a chunk that changes without one is sent whole.
class WorldFeed final : public Feed {
 public:
  /// By the deltas that they read.
  struct Followers {
    Poll plain, compact;
    int most_compact_cells = proto::most_compact_cells;  ///< A larger change is sent plain to all.
  };

  WorldFeed(v1::Channel channel, Source& source, Loader& loader, Background& background)
      : Feed(channel), source_(source), loader_(loader), background_(background) {}

  [[nodiscard]] bool is_blank(sim::ChunkPos pos) const override { return source_.world().is_known_blank(pos); }
  [[nodiscard]] std::size_t bytes() const { return entries_.bytes(); }

  /// Catches up with a tick. Leaves out the chunks that turn out to be the same.
  std::vector<Change> advance(const std::vector<sim::ChunkLayers>& changed, double load, const Followers& followers);

  void order_snapshot(sim::ChunkPos pos) override;
  void fill_orders() override;
  [[nodiscard]] const Snapshot* snapshot(sim::ChunkPos pos) override;
  void release(sim::ChunkPos pos) override;
  /// Drops the copies that no one watches, and then the longest unused if they take too much memory.
  void tidy(const Poll& is_watched);

 private:
  /// Its copy is null from when it is ordered until that is started on.
  struct Entry : CachedChunk {
    std::future<Snapshot> encoding{};  ///< While this is valid, another thread may be reading the copy.
    std::uint64_t changed_at = 0;
  };

  /// Takes what it will cost to read the chunk from a budget. Returns false if it cannot be read now.
  bool afford(sim::ChunkPos pos, Work& budget);
  /// What the channel shows of a chunk.
  const sim::Chunk& source_of(sim::ChunkPos pos, std::optional<sim::Chunk>& scratch) const;
  void copy_afresh(sim::ChunkPos pos, Entry& entry) const;
  /// None if the chunk is as it was.
  std::optional<Change> refresh(const sim::ChunkLayers& change, Entry& entry, const Followers& followers) const;

  Source& source_;
  Loader& loader_;
  Background& background_;
  ChunkCache<Entry> entries_;
  std::vector<sim::ChunkPos> ordered_, urgent_, encoding_, released_;
  Work snapshot_budget_ = 0;
};

}  // namespace cairn::server
