#pragma once

#include <unordered_set>

#include "sim/world/world.hpp"

namespace cairn::sim {

using CellSet = std::unordered_set<CellPos, PosHash>;

/// The world as one ooze finds it: its own cells and fluids are open, and all else is wall.
class Passages {
 public:
  Passages(const World& world, const CellSet& own) : cells_(world), own_(own) {}

  [[nodiscard]] bool is_own(CellPos pos) const { return own_.contains(pos); }
  bool is_open(CellPos pos);
  bool is_grounded(CellPos pos) { return !is_open(pos - up); }
  /// Where a step leads, across a wrapping edge too. A diagonal one needs a way round the corner.
  std::optional<CellPos> step(CellPos from, CellPos by);

 private:
  WorldReader cells_;
  const CellSet& own_;
};

struct Reached {
  CellPos pos;
  CellPos offset{};  ///< From the head, as travelled.
  int cost = 0;
  int along = 0, upward = 0;  ///< The parts of the cost.
};

/// Cheapest first: the `room` cells that the body wants, and then as many more as it takes to find `to_find` of its
/// own. The search is bounded, so a part that is walled off is not found.
std::vector<Reached> flood_from(CellPos head, Passages& passages, std::size_t room, std::size_t to_find);

}  // namespace cairn::sim
