#pragma once

#include "sim/tick/system.hpp"

namespace cairn::sim {

/// Makes a body at once of a large piece that this tick's changes have cut off. The analysis would find it too, a tick
/// later, but only by unpicking it stack by stack, which costs many times as much.
class Severing final : public DrivenSystem {
 public:
  explicit Severing(bool collapses) : collapses_(collapses) {}

  void notice(const World& world, const Changes& changes) override;
  void start(const Tick&) override { changed_.clear(); }
  void step(const Tick& tick) override;

 private:
  bool collapses_;
  std::vector<ChunkLayers> changed_;  ///< In this tick alone, so they need no saving.
};

}  // namespace cairn::sim
