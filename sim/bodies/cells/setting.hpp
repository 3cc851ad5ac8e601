#pragma once

#include "sim/tick/system.hpp"

namespace cairn::sim::rigid {

/// To analyse a large body that has come to rest would take many ticks' time. So its blocks are put down in the state
/// `setting`, and this fixes a slab of them in each tick. Until all are, nothing near them may give way.
class Setting final : public DrivenSystem {
 public:
  static constexpr std::size_t blocks_per_tick = 24'000;

  void add(const Box& box, std::size_t blocks);
  /// Where the analysis sees only a part of what there is.
  [[nodiscard]] const std::vector<Box>& unfinished() const { return boxes_; }

  void step(const Tick& tick) override;
  [[nodiscard]] bool at_rest() const override { return boxes_.empty(); }
  void list_awake(const World& world, std::vector<ChunkPos>& chunks) const override;
  void save(StateWriter& writer) const override;
  void restore(StateReader& reader, const World& world) override;
  [[nodiscard]] std::uint64_t hash(std::uint64_t so_far, Workers&) const override;

 private:
  struct Progress {
    int next_x = 0, slab_width = 1;

    static void fields(auto& self, auto& archive) { archive(self.next_x, self.slab_width); }
  };

  std::vector<Box> boxes_;
  std::vector<Progress> progress_;  ///< For each.
};

}  // namespace cairn::sim::rigid
