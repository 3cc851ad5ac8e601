#pragma once

#include <unordered_map>

#include "server/net/peer.hpp"
#include "server/paging/loader.hpp"

namespace cairn::server {

/// Encodes what is sent of one channel, once for all who watch. It keeps copies of chunks as they were last sent, from
/// which to make deltas. They are only a cache: a chunk that changes without one is sent whole.
class Feed {
 public:
  struct Change {
    sim::ChunkPos chunk;
    Frame frame{};  ///< Null if it was not encoded, so that whoever has the chunk needs a snapshot.
    bool is_whole = false;
    bool is_blank = false;  ///< Then one who has never been sent the chunk needs nothing.
    Frame compact{};        ///< For those who read compact deltas. If only they follow the chunk, it is also `frame`.
  };
  struct Snapshot {
    Frame frame{};
    std::uint64_t checksum = 0;
  };
  /// Asks about all the watchers of a chunk. It is called on several threads at once.
  using Poll = std::function<bool(sim::ChunkPos)>;
  /// By the deltas that they read.
  struct Followers {
    Poll plain, compact;
  };

  Feed(v1::Channel channel, Source& source, Loader& loader, Background& background);

  [[nodiscard]] v1::Channel channel() const { return channel_; }
  [[nodiscard]] bool is_blank(sim::ChunkPos pos) const { return source_.world().is_known_blank(pos); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// Catches up with a tick. Leaves out the chunks that turn out to be the same.
  std::vector<Change> advance(const std::vector<sim::ChunkLayers>& changed, double load, const Followers& followers);

  /// Has a snapshot made, if there is none and the tick's budget allows. It may take some ticks, and calls.
  void order_snapshot(sim::ChunkPos pos);
  /// Starts on the orders, and takes in those that are done.
  void fill_orders();
  /// Null if there is none yet.
  [[nodiscard]] const Snapshot* snapshot(sim::ChunkPos pos);

  /// Someone has stopped watching it.
  void release(sim::ChunkPos pos);
  /// Drops the copies that no one watches, and then the longest unused if they take too much memory.
  void tidy(const Poll& is_watched);

 private:
  struct Entry {
    std::shared_ptr<sim::Chunk> copy{};  ///< Null from when it is ordered until that is started on.
    Snapshot snapshot{};
    std::future<Snapshot> encoding{};  ///< While this is valid, another thread may be reading the copy.
    std::uint64_t used_at = 0, changed_at = 0;
    std::size_t bytes = 0;
  };

  /// Takes what it will cost to read the chunk from a budget. Returns false if it cannot be read now.
  bool afford(sim::ChunkPos pos, Work& budget);
  /// What the channel shows of a chunk.
  const sim::Chunk& source_of(sim::ChunkPos pos, std::optional<sim::Chunk>& scratch) const;
  void copy_afresh(sim::ChunkPos pos, Entry& entry) const;
  /// None if the chunk is as it was.
  std::optional<Change> refresh(const sim::ChunkLayers& change, Entry& entry, const Followers& followers) const;
  void recount(Entry& entry);
  void drop(sim::ChunkPos pos);

  v1::Channel channel_;
  Source& source_;
  Loader& loader_;
  Background& background_;
  std::unordered_map<sim::ChunkPos, Entry, sim::PosHash> entries_;
  std::vector<sim::ChunkPos> ordered_, urgent_, encoding_, released_;
  Work snapshot_budget_ = 0;
  std::size_t bytes_ = 0;
  std::uint64_t now_ = 0;
};

}  // namespace cairn::server
