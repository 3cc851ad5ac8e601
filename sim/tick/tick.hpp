#pragma once

#include "core/events.hpp"
#include "sim/kernels/kernels.hpp"
#include "sim/objects/object_table.hpp"
#include "sim/world/world_reader.hpp"
#include "sim/world/writes.hpp"

namespace cairn::sim {

/// What comes into a tick from outside, and what goes out besides the changes to cells.
struct TickTraffic {
  std::span<const Edit> scheduled{}, edits{};  ///< The scene's, and then the others.
  std::span<const Terms> terms{};              ///< For each of the others, or for none.
  Referee* referee = nullptr;
  std::vector<ObjectId> spawned{};  ///< See TickResult.
  std::vector<Receipt> receipts{};
  std::vector<Deed> deeds{};
  std::vector<Event> events{};
  std::vector<ChunkLayers> stirred{};  ///< Where a velocity may have changed.
};

/// What every phase of a tick works with.
struct Tick {
  std::uint64_t number;
  std::uint64_t seed;
  World& world;
  ObjectTable& objects;
  Workers& workers;
  const Kernels& kernels;
  TickTraffic& traffic;

  [[nodiscard]] Chance chance(Chance::Use use) const { return {seed, number, use}; }
  void report(const Event& event) const {
    CAIRN_ASSERT(!Workers::is_in_loop(), "events are reported in a fixed order, and so not from a parallel loop");
    traffic.events.push_back(event);
  }
};

}  // namespace cairn::sim
