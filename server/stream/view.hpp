#pragma once

#include <unordered_set>

#include "server/stream/feed.hpp"

namespace cairn::server {

inline constexpr sim::Box nowhere{{0, 0, 0}, {-1, -1, -1}};

/// The frames that one client is sent in one tick, and the room left for chunk data.
struct Parcel {
  std::vector<Frame> frames{};
  std::ptrdiff_t room = 0;
  std::size_t delta_bytes = 0, snapshot_bytes = 0;

  void add(Frame frame) {
    room -= static_cast<std::ptrdiff_t>(cost_of(frame));
    frames.push_back(std::move(frame));
  }
};

/// What one client has, and lacks, of one feed.
class View {
 public:
  explicit View(Feed& feed) : feed_(feed) {}
  ~View();
  View(const View&) = delete;
  View& operator=(const View&) = delete;

  /// The region is of whole chunks. The client says that it has the `known` ones already.
  void move_to(const sim::Box& region, std::span<const sim::ChunkHash> known, Parcel& parcel);
  /// Does nothing for a chunk outside the region.
  void resend(sim::ChunkPos chunk);
  /// Sends the deltas that fit, nearest first. A chunk that misses one waits for a snapshot instead. It only
  /// reads the feed, so views may do this in parallel.
  void follow(const std::vector<Feed::Change>& changes, Parcel& parcel);

  /// Picks the nearest chunks that the client lacks, and adds those with no snapshot yet to `to_encode`.
  void choose_snapshots(const Parcel& parcel, std::unordered_set<sim::ChunkPos, sim::PosHash>& to_encode);
  /// Once the feed has encoded them.
  void send_snapshots(Parcel& parcel);

  [[nodiscard]] std::size_t pending() const { return lacking_.size(); }

 private:
  [[nodiscard]] std::int64_t distance_to(sim::ChunkPos chunk) const;

  Feed& feed_;
  sim::Box region_ = nowhere;
  std::unordered_set<sim::ChunkPos, sim::PosHash> watched_, lacking_;
  std::unordered_map<sim::ChunkPos, std::uint64_t, sim::PosHash> claimed_;  ///< Checksums of some that it lacks.
  std::vector<sim::ChunkPos> chosen_;
};

}  // namespace cairn::server
