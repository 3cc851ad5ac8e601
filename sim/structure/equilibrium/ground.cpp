// Ground is what is wide or squat. From the top of a stack, four lines are followed over the surface: along x, along z
// and along both diagonals. A line ends where the surface drops steeply, or has no mass under it. The stack is ground
// if each line runs for `ground_width` cells, counting both ways, or else ends in a drop that is shallow for its
// length, with no deep one beyond. So hills, cliffs, bumps and the rock over caves are, and walls, piers and towers are
// not.
#include "sim/structure/equilibrium/ground.hpp"

#include "sim/structure/liquid/wet_faces.hpp"

namespace cairn::sim {
namespace {

constexpr std::array<CellPos, 4> lines{{{1, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, -1}}};
constexpr int steepest_drop = 2, tallest_squat = 8;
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

std::optional<int> Ground::surface_at(CellPos pos, int highest) {
  const auto stacks = stacks_at(pos);
  if (!stacks) return std::nullopt;
  int surface = -1;
  for (const Stack& stack : *stacks) {
    if (stack.solid_from <= highest && is_massive(stack)) surface = stack.top;
  }
  return surface;
}

bool Ground::is_wide_along(const Stack& stack, CellPos line) {
  int width = 1, ends_at_sides = 0;
  const std::array steps{line, CellPos{} - line};
  std::array<std::optional<CellPos>, 2> drops;
  for (std::size_t way = 0; way < steps.size(); ++way) {
    int surface = stack.top;
    for (CellPos pos = cell_of(stack, 0) + steps[way]; width < ground_width; pos = pos + steps[way], ++width) {
      const std::optional<int> next = surface_at(pos, surface);
      ends_at_sides += next ? 0 : 1;
      if (next && *next < surface - steepest_drop) drops[way] = pos;
      if (!next || drops[way]) break;
      surface = std::min(surface, *next);
    }
  }
  const auto is_shallow = [&](std::size_t way) {
    if (!drops[way]) return false;
    CellPos pos = *drops[way];
    for (int beyond = 0; beyond < ground_width / 2; ++beyond, pos = pos + steps[way]) {
      const int most = beyond == 0 ? std::min(2 * width, tallest_squat) : 2 * tallest_squat;
      if (surface_at(pos, stack.top).value_or(stack.top) < stack.top - most) return false;
    }
    return true;
  };
  return width == ground_width || ends_at_sides == 2 || is_shallow(0) || is_shallow(1);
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
      const std::optional<int> top = surface_at(pos = pos + step, is_worked_at_depth ? lowest : stack.top);
      if (!top) return;
      surface = std::min(surface, *top + 1);
    }
  };
  for (const CellPos line : lines) {
    look_along(line);
    look_along(CellPos{} - line);
  }
  return std::max(lowest, surface - foundation_depth);
}

}  // namespace cairn::sim
