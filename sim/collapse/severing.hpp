#pragma once

#include "sim/scene.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim {

/// Makes a body at once of a large piece that this tick's changes have cut off. The analysis would find it too, a tick
/// later, but only by unpicking it stack by stack, which costs many times as much.
class Severing final : public DrivenSystem {
 public:
  explicit Severing(const Scene& scene);

  void notice(const World& world, const Changes& changes) override;
  void start(const Tick&) override { changed_.clear(); }
  void step(const Tick& tick) override;

 private:
  SoughtMaterials falling_;           ///< The solids that can.
  std::vector<ChunkLayers> changed_;  ///< In this tick alone, so they need no saving.
};

}  // namespace cairn::sim
