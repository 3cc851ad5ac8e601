#pragma once

#include <chrono>
#include <mutex>

#include "client/mirror.hpp"

namespace cairn::client {

/// Roughly where the ground is. The bots of all threads share one, so that a bot needs no mirror of its own.
class GroundMap {
 public:
  /// Learns from a snapshot, or from a delta if there is a `mirror` that has taken it in. Throws proto::Malformed.
  void hear(const v1::ServerMessage& message, const Mirror* mirror);
  /// The highest solid known at or below a cell, or else the cell at the height `floor`.
  [[nodiscard]] sim::CellPos ground_under(sim::CellPos pos, int floor) const;

 private:
  using Clock = std::chrono::steady_clock;
  using Solids = std::array<sim::LayerMask, sim::layer_cells>;  ///< By spot.

  struct Page {
    Clock::time_point stale_at{};
    Solids solids{};
  };

  /// Whether the page is stale. If so, it is the caller's to renew, and keeps what it has until then.
  bool claim(sim::ChunkPos pos);

  mutable std::mutex mutex_;  ///< Never held while a chunk is decoded or read.
  std::unordered_map<sim::ChunkPos, Page, sim::PosHash> pages_;
};

}  // namespace cairn::client
