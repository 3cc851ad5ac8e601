#pragma once

#include <unordered_map>

#include "core/chunk.hpp"
#include "proto/avatars.hpp"
#include "proto/bodies.hpp"

namespace cairn::client {

using Chunks = std::unordered_map<sim::ChunkPos, sim::Chunk, sim::PosHash>;

/// What a client knows of the world around its avatar.
struct Surroundings {
  const v1::Welcome& welcome;
  const Chunks& cells;
  /// Within it, a chunk that the mirror lacks is air, and not one that is still to come.
  std::optional<sim::Box> whole;
  const proto::BodyMirror::Bodies& bodies;
  std::uint64_t bodies_tick;
  const proto::AvatarsById& avatars;
};

/// Runs an avatar on from a state that the server gave. The step is the server's own, but what it meets is a guess:
/// cells and other avatars stay as they are, and bodies keep their way.
class Foresight {
 public:
  Foresight() = default;
  Foresight(const Surroundings& around, sim::AvatarReport start, std::uint64_t tick);

  /// Where it meets cells that the client lacks, it stays as it is.
  void step(const Surroundings& around, const sim::Intent& intent);

  [[nodiscard]] std::uint64_t tick() const { return tick_; }
  [[nodiscard]] const sim::Walker& before() const { return before_; }
  [[nodiscard]] const sim::Walker& after() const { return after_; }

 private:
  sim::AvatarReport start_;
  std::uint64_t tick_ = 0;
  sim::Walker before_, after_;
  /// What it stands on goes by the carry that the server gave, so that it stays underfoot.
  sim::ObjectId ridden_ = 0;
  sim::BodyReport deck_{};
  sim::Point deck_shift_{};
};

}  // namespace cairn::client
