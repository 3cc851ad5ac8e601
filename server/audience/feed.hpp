#pragma once

#include <functional>

#include "core/chunk.hpp"
#include "server/net/peer.hpp"

namespace cairn::server {

inline constexpr std::size_t channels = v1::Channel_ARRAYSIZE;

/// The chunks of one channel, each encoded once for all who watch. A world makes them, and a gateway is sent them.
class Feed {
 public:
  struct Change {
    sim::ChunkPos chunk;
    Frame frame{};  ///< Null if it was not encoded, so that whoever has the chunk needs a snapshot.
    bool is_whole = false;
    bool is_blank = false;  ///< Then one who has never been sent the chunk needs nothing.
    Frame compact{};        ///< In place of `frame`, for those who read compact deltas.
  };
  struct Snapshot {
    Frame frame{};
    std::uint64_t checksum = 0;
  };
  /// Asks about all the watchers of a chunk. It is called on several threads at once.
  using Poll = std::function<bool(sim::ChunkPos)>;

  explicit Feed(v1::Channel channel) : channel_(channel) {}
  virtual ~Feed() = default;
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;

  [[nodiscard]] v1::Channel channel() const { return channel_; }
  /// False if that is not known.
  [[nodiscard]] virtual bool is_blank(sim::ChunkPos pos) const = 0;

  /// Has a snapshot made, if there is none and the tick's budget allows. It may take some ticks, and calls.
  virtual void order_snapshot(sim::ChunkPos pos) = 0;
  /// Starts on the orders, and takes in those that are done.
  virtual void fill_orders() {}
  /// Null if there is none yet.
  [[nodiscard]] virtual const Snapshot* snapshot(sim::ChunkPos pos) = 0;
  /// Someone has stopped watching it.
  virtual void release(sim::ChunkPos) {}

 private:
  v1::Channel channel_;
};

Frame chunk_frame(v1::Channel channel, sim::ChunkPos pos, bool is_whole, std::string data, std::uint64_t checksum);
Feed::Snapshot snapshot_of(v1::Channel channel, sim::ChunkPos pos, const sim::Chunk& cells);

using Feeds = std::array<Feed*, channels>;

template <class Kind>
Feeds all_of(std::array<Kind, channels>& feeds) {
  Feeds all{};
  for (Kind& feed : feeds) all[feed.channel()] = &feed;
  return all;
}

/// What one tick did to each channel.
using Changes = std::array<std::vector<Feed::Change>, channels>;

}  // namespace cairn::server
