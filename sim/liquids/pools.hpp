#pragma once

#include <vector>

#include "sim/tick/tick.hpp"

namespace cairn::sim {

/// Which way a surface moves.
enum Move : std::uint8_t { rise, sink };
inline constexpr std::array moves{rise, sink};

/// The free top of a vertical run of resting liquid.
struct Surface {
  std::int32_t head = 0;  ///< Its height above the world's floor, in units.
  std::uint16_t spot = 0;
  std::array<std::uint8_t, 2> reach{};  ///< By Move: the units it may go in one step.

  /// Heads are negated for sinking, so that both moves are "up to a mark".
  [[nodiscard]] std::int32_t start(Move move) const { return move == rise ? head : -head; }
  [[nodiscard]] int units_to(std::int32_t mark, Move move) const {
    return std::clamp<int>(mark - start(move), 0, reach[move]);
  }
  [[nodiscard]] bool can_pass(std::int32_t mark, Move move) const {
    return mark >= start(move) && mark < start(move) + reach[move];
  }
};

/// The part of a body of resting liquid that is connected within one column of chunks.
struct Pool {
  /// Of the surfaces that can move one way. It lets a flat pool answer without visiting them.
  struct Summary {
    std::int32_t first_start = INT32_MAX, last_start = INT32_MIN, first_end = INT32_MAX, last_end = INT32_MIN;
    std::int64_t count = 0, starts = 0, reaches = 0;
    /// How many are at `first_start`, and the sums of their places within the column.
    std::int32_t leaders = 0, leaders_x = 0, leaders_z = 0;
  };

  static constexpr std::int32_t no_sea = INT32_MAX;

  MaterialId liquid = air;
  std::vector<Surface> surfaces{};
  std::array<Summary, 2> summary{};
  /// Where it touches an endless supply of its liquid: the marks to which that lets it rise, and sink.
  std::array<std::int32_t, 2> sea{no_sea, no_sea};

  /// Calls `visit(mark, n)` where n surfaces start to move, and with -n where n run out of reach.
  template <class Visit>
  void for_each_bend(Move move, Visit visit) const {
    const Summary& all = summary[move];
    if (all.count == 0) return;
    if (all.last_start - all.first_start <= 1 && all.last_end - all.first_end <= 1) {
      const std::int64_t late_starts = all.starts - all.first_start * all.count;
      const std::int64_t late_ends = all.starts + all.reaches - all.first_end * all.count;
      visit(all.first_start, all.count - late_starts);
      visit(all.last_start, late_starts);
      visit(all.first_end, late_ends - all.count);
      visit(all.last_end, -late_ends);
      return;
    }
    for (const Surface& surface : surfaces) {
      if (surface.reach[move] == 0) continue;
      visit(surface.start(move), 1);
      visit(surface.start(move) + surface.reach[move], -1);
    }
  }
};

Pool::Summary summary_of(const std::vector<Surface>& surfaces, Move move);

/// The pools of one column of chunks. Falling liquid is in none.
struct ColumnPools {
  /// A run at the column's edge, by which its pool may join one in the next column.
  struct Edge {
    std::int16_t along, bottom, top;
    std::uint32_t pool;
  };

  std::vector<Pool> pools;
  std::array<std::vector<Edge>, sides.size()> edges;  ///< Each in order of `along`, and then of height.
};

/// Of the given liquids. The lighter come first, so that they have moved before a heavier one lifts them.
ColumnPools find_pools(const Tick& tick, const Column& column, std::span<const MaterialId> liquids);

}  // namespace cairn::sim
