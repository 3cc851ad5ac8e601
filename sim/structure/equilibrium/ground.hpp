#pragma once

#include <set>

#include "sim/structure/structure.hpp"

namespace cairn::sim {

/// How far below the surface a structure is followed.
inline constexpr int foundation_depth = 5;

/// Whether a stack stands, or is so thick that it is as stiff as one that does.
bool is_massive(const Stack& stack);
/// The height of its lowest solid that is not an anchor. There must be one.
int lowest_breakable(const Stack& stack);

/// Tells a structure from the ground that it stands on, by shape alone. It is good until the analysis changes.
class Ground {
 public:
  explicit Ground(const Structure& structure) : structure_(structure) {}

  /// Whether a solve may take a stack as rigid.
  bool includes(const Stack& stack);
  /// The height down to which a solve must take a stack of a structure. `is_worked_at_depth` says that caves may
  /// matter.
  int base_of(const Stack& stack, bool is_worked_at_depth);

  /// Whether a column's analysis can be relied on. If not, it is noted as lacking.
  bool has(ColumnPos column) { return look_up(column).is_exact; }
  /// If there are any, all that was found must be found again once they are examined.
  [[nodiscard]] const std::set<ColumnPos>& lacking() const { return lacking_; }
  /// The spots that it has looked at.
  [[nodiscard]] std::int64_t looks() const { return looks_; }

 private:
  struct Known {
    ColumnPos pos{INT32_MAX, INT32_MAX};
    const StackField* field = nullptr;
    bool is_exact = false;
  };

  const Known& look_up(ColumnPos column);
  /// None beyond the world's sides.
  std::optional<std::span<const Stack>> stacks_at(CellPos pos);
  /// The top of the last massive stack there that starts no higher than that, or -1.
  std::optional<int> surface_at(CellPos pos, int highest);
  bool is_wide_along(const Stack& stack, CellPos line);

  const Structure& structure_;
  std::array<Known, 16> known_{};
  std::set<ColumnPos> lacking_;
  std::int64_t looks_ = 0;
};

}  // namespace cairn::sim
