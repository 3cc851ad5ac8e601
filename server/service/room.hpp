#pragma once

#include <optional>
#include <unordered_set>

#include "sim/simulation.hpp"

namespace cairn::server {

/// Keeps clients from building until memory runs out, in a world that has no cache to evict from.
class Room {
 public:
  /// A count visits every column, so between counts it goes by what the edits could cost.
  static constexpr std::uint64_t ticks_between_counts = 100;

  explicit Room(int mebibytes) : cap_(static_cast<std::size_t>(mebibytes) << 20) {}

  /// Throws Refused if the edit places anything, and the world is full. So one edit may pass the cap.
  void admit(const sim::Edit& edit, const sim::Simulation& simulation);

 private:
  void recount_if_due(const sim::Simulation& simulation);

  std::size_t cap_;
  std::size_t counted_ = 0, promised_ = 0;
  std::optional<std::uint64_t> counted_at_;
  std::uint64_t promised_at_ = 0;
  std::unordered_set<sim::ChunkPos, sim::PosHash> paid_chunks_;  ///< By single cells, since the count.
};

}  // namespace cairn::server
