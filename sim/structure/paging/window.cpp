#include "sim/structure/paging/window.hpp"

namespace cairn::sim {

bool Window::must_trust(const StackField& field) const {
  const auto footprint = [](ColumnPos column) { return Box::of({column.x, 0, column.z}); };
  Footprint near;
  for_each_column_around(field.pos(), 1, [&](ColumnPos other) {
    if (trusts(other)) near |= Footprint::of(footprint(other).grown(2 * local_reach).clipped(footprint(field.pos())));
  });
  bool found = false;
  near.for_each_spot([&](int spot) { found = found || std::ranges::any_of(field.stacks(spot), reaches_far); });
  return found;
}

bool Window::is_sure(const Stack& stack) const {
  bool local = !reaches_far(stack) && !(stack.on_stack && reaches_far(*stack.below()));
  for (std::size_t side = 0; local && side < sides.size(); ++side) {
    if (stack.field->neighbour(side) != nullptr) continue;
    const CellPos beside = cell_of(stack, 0) + sides[side];
    local = column_of(beside) == stack.field->pos() || !bounds_.contains(beside);
  }
  return local || trusts(stack.field->pos());
}

}  // namespace cairn::sim
