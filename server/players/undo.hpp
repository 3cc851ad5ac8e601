#pragma once

#include "server/players/history_reader.hpp"
#include "server/players/loose_matter.hpp"

namespace cairn::server {

/// Takes back what one player did from a tick on. A cell goes back to what it was before that player's latest changes
/// of it, unless someone else has changed it since. It takes as many ticks as it needs, and each has one Restore.
class Undo {
 public:
  Undo(sim::Author player, std::uint64_t since) : player_(player), since_(since) {}

  /// Call before each tick, until it is done. What it returns must be that tick's first edit of cells. Throws
  /// proto::Malformed.
  std::optional<sim::Restore> work(const formats::History& history, const sim::Engine& simulation);

  [[nodiscard]] bool is_done() const { return is_done_; }
  /// That it has written.
  [[nodiscard]] std::uint64_t cells() const { return cells_; }

 private:
  /// One player's changes of a cell, one after another.
  struct Run {
    sim::Author author = 0;
    std::uint64_t first_tick = 0;
    sim::Placement before{};
    sim::MaterialId made = sim::outside;  ///< By the last of them, if that is known.
    /// The liquids and powders that they added, which may since have gone elsewhere, or took away.
    std::map<sim::MaterialId, std::int64_t> loose{};
  };
  /// From the player's first on.
  using Runs = std::vector<Run>;
  using Cells = std::unordered_map<sim::CellPos, Runs, sim::PosHash>;

  [[nodiscard]] bool is_near(const sim::Box& box) const;
  void note_taking(const formats::History::Entry& entry, const sim::Materials& materials);
  void note(const formats::History::Entry& entry, const sim::World& world);
  /// The player's runs that no one else's follow. Sets `is_all` to false if some must wait for a later tick.
  [[nodiscard]] std::vector<Run> take_batch(bool is_paging, bool& is_all) const;

  sim::Author player_;
  std::uint64_t since_;
  HistoryReader reader_;
  Cells changed_;
  std::optional<sim::Box> place_;         ///< Holds those.
  LooseMatter::Amounts taken_by_others_;  ///< Near those, and since the first of them.
  /// There is room for only so many cells, so those from here on are left for another reading.
  std::optional<sim::CellPos> first_, end_;
  std::uint64_t cells_ = 0;
  int whole_passes_ = 0;
  bool is_done_ = false;
};

}  // namespace cairn::server
