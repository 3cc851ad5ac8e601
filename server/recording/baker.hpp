#pragma once

#include <unordered_map>

#include "server/recording/tape.hpp"

namespace cairn::recording {

/// Stores what each tick of a simulation changed, for Playback. Throws as TapeWriter does.
class Baker {
 public:
  Baker(const std::filesystem::path& path, sim::Engine& simulation);

  /// Call after each tick.
  void add(const sim::TickResult& result);
  void finish();

 private:
  void add_shadow(sim::ChunkPos pos);

  sim::Engine& simulation_;
  TapeWriter writer_;
  std::unordered_map<sim::ChunkPos, sim::Chunk, sim::PosHash> shadows_;
  sim::Wind wind_;
  std::vector<sim::ObjectReport> objects_;
  disk::v1::TapeBlock block_;
  std::size_t block_bytes_ = 0;
  std::uint64_t last_tick_;
};

}  // namespace cairn::recording
