#pragma once

#include <deque>

#include "cairn/disk/v1/disk.pb.h"
#include "sim/engine/engine.hpp"

namespace cairn::formats {

/// Who changed which cell, in order. It is kept in compressed blocks, so that a flood of large edits does not soon push
/// out what came before. Copies share the blocks, and so are cheap.
class History {
 public:
  static constexpr std::size_t deeds_per_block = 4096, most_blocks = 1 << 16, most_bytes = 64 << 20;

  struct Entry : sim::Deed {
    std::uint64_t tick = 0;
    std::uint64_t since = 0;  ///< For an undoing: the tick from which it takes back.
  };
  using Block = disk::v1::DeedBlock;

  History() = default;
  /// Throws proto::Malformed.
  History(const disk::v1::HistoryEnds& ends, std::vector<Block> blocks);

  /// Runs a tick, and notes its deeds.
  sim::TickResult step(sim::Engine& simulation, std::span<const sim::Edit> edits = {},
                       std::span<const sim::Terms> terms = {}, sim::Referee* referee = nullptr);
  /// As Engine::run_to.
  void run_to(sim::Engine& simulation, std::uint64_t last);

  /// Blocks have numbers that are never used again. These are the oldest that is kept, and the next to be made.
  [[nodiscard]] std::uint64_t first() const { return first_; }
  [[nodiscard]] std::uint64_t end() const { return first_ + blocks_.size(); }
  [[nodiscard]] const Block& block(std::uint64_t number) const { return *blocks_.at(number - first_); }
  /// With which the next block will begin.
  [[nodiscard]] const std::vector<Entry>& latest() const { return latest_; }
  /// What happened before this tick has been forgotten.
  [[nodiscard]] std::uint64_t since() const { return since_; }
  [[nodiscard]] disk::v1::HistoryEnds ends() const;

  /// Throws proto::Malformed.
  static std::vector<Entry> open(const Block& block);

 private:
  void keep(Block block);

  std::deque<std::shared_ptr<const Block>> blocks_;
  std::vector<Entry> latest_;
  std::uint64_t first_ = 0, since_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace cairn::formats
