#pragma once

#include <unordered_map>

#include "server/audience/feed.hpp"
#include "sim/world/world.hpp"

namespace cairn::server {

inline constexpr sim::Box nowhere{{0, 0, 0}, {-1, -1, -1}};

inline bool overlaps_any(const sim::Box& box, std::span<const sim::Box> regions) {
  return std::ranges::any_of(regions, [&](const sim::Box& region) { return region.overlaps(box); });
}

/// The frames that one client is sent in one tick, and the room left for chunk data.
struct Parcel {
  std::vector<Frame> frames{};
  std::ptrdiff_t room = 0;
  std::size_t delta_bytes = 0, snapshot_bytes = 0, pose_bytes = 0;
  Frame avatars{};

  void add(Frame frame) {
    room -= static_cast<std::ptrdiff_t>(cost_of(frame));
    frames.push_back(std::move(frame));
  }
};

/// A region of whole chunks, each of which has a number.
class Region {
 public:
  Region() = default;
  /// `earlier` spares it the sorting, if that is of the same size.
  Region(const sim::Box& box, const Region& earlier);

  [[nodiscard]] const sim::Box& box() const { return box_; }
  [[nodiscard]] int size() const { return static_cast<int>(box_.chunk_count()); }
  [[nodiscard]] bool contains(sim::ChunkPos chunk) const { return !box_.empty() && box_.reaches(chunk); }
  [[nodiscard]] int number_of(sim::ChunkPos chunk) const {
    return ((chunk.x - first_.x) * extent_.z + chunk.z - first_.z) * extent_.y + chunk.y - first_.y;
  }
  [[nodiscard]] sim::ChunkPos chunk(int number) const;
  /// The square of twice the distance from the middle, in chunks.
  [[nodiscard]] int distance_to(sim::ChunkPos chunk) const;
  /// The numbers of all chunks.
  [[nodiscard]] std::span<const std::uint16_t> nearest_first() const { return *order_; }

 private:
  sim::Box box_ = nowhere;
  sim::ChunkPos first_;
  sim::CellPos extent_;
  std::shared_ptr<const std::vector<std::uint16_t>> order_ = std::make_shared<std::vector<std::uint16_t>>();
};

/// What one client has, and lacks, of one feed.
class View {
 public:
  explicit View(Feed& feed) : feed_(feed) {}
  ~View();
  View(const View&) = delete;
  View& operator=(const View&) = delete;

  /// The client says that it has the `known` chunks already.
  void move_to(const Region& region, std::span<const sim::ChunkHash> known, Parcel& parcel);
  /// Does nothing for a chunk outside the region.
  void resend(sim::ChunkPos chunk);
  [[nodiscard]] bool watches(sim::ChunkPos chunk) const { return region_.contains(chunk); }
  /// Whether the client has the chunk as it was after the last tick.
  [[nodiscard]] bool follows(sim::ChunkPos chunk) const {
    return watches(chunk) && !has(region_.number_of(chunk), lacking);
  }
  /// Sends the changes that fit, nearest first. A chunk that misses one waits for a snapshot instead. It only
  /// reads the feed, so views may do this in parallel.
  void follow(const std::vector<Feed::Change>& changes, bool reads_compact, Parcel& parcel);

  /// For the nearest chunks that the client lacks.
  void order_snapshots(const Parcel& parcel);
  /// Those of them that the feed has.
  void send_snapshots(Parcel& parcel);

  [[nodiscard]] std::size_t pending() const { return pending_; }

 private:
  /// A chunk with neither is air, and has never been sent.
  enum Flag : std::uint8_t { sent = 1, lacking = 2 };

  [[nodiscard]] bool has(int number, Flag flag) const { return (flags_[number] & flag) != 0; }
  void set_lacking(int number);

  Feed& feed_;
  Region region_;
  std::vector<std::uint8_t> flags_;
  std::size_t pending_ = 0;
  std::unordered_map<sim::ChunkPos, std::uint64_t, sim::PosHash> claimed_;  ///< Checksums of some that it lacks.
  std::vector<sim::ChunkPos> ordered_;
};

}  // namespace cairn::server
