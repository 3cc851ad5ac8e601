#pragma once

#include <algorithm>
#include <unordered_map>

#include "server/audience/feed.hpp"

namespace cairn::server {

/// What a feed keeps of a chunk.
struct CachedChunk {
  std::shared_ptr<sim::Chunk> copy{};
  Feed::Snapshot snapshot{};
  std::uint64_t used_at = 0;
  std::size_t bytes = 0;
};

/// A feed's entries, and the memory that they take. `Entry` is a CachedChunk.
template <class Entry>
class ChunkCache {
 public:
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// Counts the calls of `begin_tick`.
  [[nodiscard]] std::uint64_t now() const { return now_; }
  void begin_tick() { ++now_; }

  /// Null if there is none. Several threads may call this and `at` at once.
  [[nodiscard]] Entry* find(sim::ChunkPos pos) {
    const auto found = entries_.find(pos);
    return found != entries_.end() ? &found->second : nullptr;
  }
  [[nodiscard]] Entry& at(sim::ChunkPos pos) { return entries_.at(pos); }
  Entry& find_or_add(sim::ChunkPos pos) { return entries_[pos]; }

  /// Call after an entry has changed. That counts as a use.
  void recount(Entry& entry) {
    const std::size_t bytes = sizeof entry + (entry.copy ? entry.copy->bytes() : 0) +
                              (entry.snapshot.frame ? cost_of(entry.snapshot.frame) : 0);
    bytes_ += bytes - std::exchange(entry.bytes, bytes);
    entry.used_at = now_;
  }

  void drop(sim::ChunkPos pos) {
    if (const auto entry = entries_.extract(pos)) bytes_ -= entry.mapped().bytes;
  }

  /// If they take more than `cap`, drops those that were longest unused. It leaves room, so that this is seldom.
  void keep_within(std::size_t cap, const std::function<bool(const Entry&)>& is_in_use = {}) {
    if (bytes_ <= cap) return;
    std::vector<std::pair<std::uint64_t, sim::ChunkPos>> by_use;
    for (const auto& [pos, entry] : entries_) {
      if (!is_in_use || !is_in_use(entry)) by_use.emplace_back(entry.used_at, pos);
    }
    std::ranges::sort(by_use);
    for (auto oldest = by_use.begin(); oldest != by_use.end() && bytes_ > cap / 8 * 7; ++oldest) drop(oldest->second);
  }

 private:
  std::unordered_map<sim::ChunkPos, Entry, sim::PosHash> entries_;
  std::size_t bytes_ = 0;
  std::uint64_t now_ = 0;
};

}  // namespace cairn::server
