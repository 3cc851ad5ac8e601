#pragma once

#include "sim/tick/system.hpp"

namespace cairn::sim {

/// Applies the scene's edits for a tick and then the others, in order. Each first pushes fluid out of its way.
class Editing final : public System {
 public:
  [[nodiscard]] Reach reach() const override { return Reach::connected(); }
  void notice(const World&, const Changes&) override {}
  void step(const Tick& tick) override;
  [[nodiscard]] bool at_rest() const override { return true; }
  void list_pending(std::vector<ColumnPos>&) const override {}
  void list_awake(const World&, std::vector<ChunkPos>&) const override {}
};

}  // namespace cairn::sim
