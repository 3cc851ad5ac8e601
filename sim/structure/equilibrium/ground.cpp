// Ground is what is wide. From the top of a stack, four lines are followed over the surface: along x, along z and along
// both diagonals. A line ends where the surface drops steeply, or has no mass under it. If each runs for `ground_width`
// cells, counting both ways, the stack is ground. So hills, cliffs and the rock over caves are, and walls, piers and
// towers are not.
#include "sim/structure/equilibrium/ground.hpp"

#include "sim/structure/liquid/wet_faces.hpp"

namespace cairn::sim {
namespace {

constexpr std::array<CellPos, 4> lines{{{1, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, -1}}};
constexpr int steepest_drop = 2;
/// What hangs is as stiff as what stands if it is this thick, and no further from its support than it is thick.
constexpr int least_massive_thickness = 8;

}  // namespace

bool is_massive(const Stack& stack) {
  const auto thickness = static_cast<Label>(stack.top - stack.solid_from + 1);
  return stack.has_solid() &&
         (stack.is_root() || thickness >= std::max<Label>(least_massive_thickness, stack.generation));
}

int lowest_breakable(const Stack& stack) {
  int height = stack.solid_from;
  while (material_of(stack, height).anchor) ++height;
  return height;
}

const Ground::Known& Ground::look_up(ColumnPos column) {
  Known& known = known_[(column.x & 3) + 4 * (column.z & 3)];
  if (known.pos == column) return known;
  const bool is_exact = structure_.is_exact(column);
  if (!is_exact) lacking_.insert(column);
  return known = {column, is_exact ? structure_.find_field(column) : nullptr, is_exact};
}

std::optional<std::span<const Stack>> Ground::stacks_at(CellPos pos) {
  ++looks_;
  if (!structure_.world().bounds().contains(pos)) return std::nullopt;
  const StackField* field = look_up(column_of(pos)).field;
  return field != nullptr ? field->stacks(spot_of(pos.x, pos.z)) : std::span<const Stack>{};
}

bool Ground::is_wide_along(const Stack& stack, CellPos line) {
  int width = 1, ends_at_sides = 0;
  for (const CellPos step : {line, CellPos{} - line}) {
    int surface = stack.top;
    for (CellPos pos = cell_of(stack, 0) + step; width < ground_width; pos = pos + step, ++width) {
      const auto stacks = stacks_at(pos);
      ends_at_sides += stacks ? 0 : 1;
      if (!stacks) break;
      const auto next = std::ranges::find_if(*stacks, [&](const Stack& other) {
        return other.top >= surface - steepest_drop && other.solid_from <= surface && is_massive(other);
      });
      if (next == stacks->end()) break;
      surface = std::min<int>(surface, next->top);
    }
  }
  return width == ground_width || ends_at_sides == 2;
}

bool Ground::includes(const Stack& stack) {
  return !stack.is_suspect() && is_massive(stack) &&
         std::ranges::all_of(lines, [&](CellPos line) { return is_wide_along(stack, line); });
}

int Ground::base_of(const Stack& stack, bool is_worked_at_depth) {
  const int lowest = lowest_breakable(stack);
  const bool is_shallow = stack.top - lowest < least_massive_thickness;
  if (is_shallow || !is_massive(stack) || stack.has_powder() || stack.highest_anchor > lowest ||
      (stack.is_suspect() && stack.hangs())) {
    return lowest;
  }
  // The lowest that the surface is nearby. For the inside of a thick wall, that is not just beside it.
  is_worked_at_depth = is_worked_at_depth || stack.is_suspect();
  int surface = std::min<int>(lowest_bare(stack), stack.top);
  const auto look_along = [&](CellPos step) {
    CellPos pos = cell_of(stack, 0);
    for (int steps = 0; steps < ground_width / 2 && surface - foundation_depth > lowest; ++steps) {
      const auto stacks = stacks_at(pos = pos + step);
      if (!stacks) return;
      int top = -1;
      for (const Stack& other : *stacks) {
        if (other.solid_from <= (is_worked_at_depth ? lowest : stack.top) && is_massive(other)) top = other.top;
      }
      surface = std::min(surface, top + 1);
    }
  };
  for (const CellPos line : lines) {
    look_along(line);
    look_along(CellPos{} - line);
  }
  return std::max(lowest, surface - foundation_depth);
}

}  // namespace cairn::sim
