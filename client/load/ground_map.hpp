#pragma once

#include <chrono>

#include "client/mirror.hpp"

namespace cairn::client {

/// Roughly where the ground is. All bots share one, so that a bot needs no mirror of its own.
class GroundMap {
 public:
  /// Learns from a snapshot, or from a delta if there is a `mirror` that has taken it in. Throws proto::Malformed.
  void hear(const v1::ServerMessage& message, const Mirror* mirror);
  /// The highest solid known at or below a cell, or else the cell at the height `floor`.
  [[nodiscard]] sim::CellPos ground_under(sim::CellPos pos, int floor) const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Page {
    Clock::time_point stale_at{};
    std::array<sim::LayerMask, sim::layer_cells> solids{};  ///< By spot.
  };

  std::unordered_map<sim::ChunkPos, Page, sim::PosHash> pages_;
};

}  // namespace cairn::client
