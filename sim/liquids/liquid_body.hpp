#pragma once

#include "sim/liquids/pools.hpp"

namespace cairn::sim {

struct ListedPool {
  ColumnPos column;
  const Pool* pool;
  std::uint32_t index;  ///< Among its column's pools.
};
/// Pools that touch.
using LiquidBody = std::vector<ListedPool>;

/// The units that a body's surfaces would move to get to a mark. It is a line that bends where a surface starts to
/// move or runs out of reach, so it costs no more for a tall body than for a flat one.
class UnitsByMark {
 public:
  /// Good up to the mark `last`. No surface may start before `first`.
  UnitsByMark(const LiquidBody& body, Move move, std::int32_t first, std::int32_t last, Workers& workers);

  [[nodiscard]] std::int64_t at(std::int32_t mark) const;

 private:
  struct Bend {
    std::int32_t mark = 0;
    std::int64_t moving = 0;  ///< The surfaces that move from here on.
    std::int64_t units = 0;   ///< Moved by here.
  };

  std::vector<Bend> bends_;
};

}  // namespace cairn::sim
