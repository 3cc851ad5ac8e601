#include "sim/queries/figures.hpp"

#include "sim/structure/loads/strength.hpp"

namespace cairn::sim {

namespace {

/// The one that decides: the solve's, wherever there was one.
Fixed utilisation_shown(VerdictMark mark, Fixed screened) {
  if (mark.has_figure()) return mark.utilisation();
  // Until its verdict comes, nothing says that it will break.
  return mark ? std::min(screened, fixed_one) : screened;
}

/// For each block of a stack, from the lowest.
std::vector<BlockFigures> figures_of(const Stack& stack, WorldReader& cells) {
  std::vector<BlockFigures> figures(stack.top - stack.bottom + 1);
  if (!stack.held()) return figures;
  // Liquid on an anchor affects nothing, so the stack does not follow it.
  const Fixed on_anchor = stack.highest_anchor == stack.top ? stack.field->liquid_on(stack.spot, stack.top) : 0;
  const Fixed joint = joint_utilisation(stack);
  const std::vector<AxialUtilisation> axial = axial_utilisations(stack);
  const std::vector<Fixed> stresses = block_stresses(stack);
  for (int height = stack.bottom; height <= stack.top; ++height) {
    BlockFigures& block = figures[height - stack.bottom];
    block = {static_cast<int>(stack.generation), stack.load + on_anchor, 0, stresses[height - stack.bottom]};
    if (height < stack.solid_from) continue;
    block.utilisation = utilisation_shown(cells.mark(cell_of(stack, height)),
                                          std::max(joint, axial[height - stack.solid_from].worst()));
  }
  return figures;
}

void map_stack(const Stack& stack, int floor, WorldReader& cells, bool may_be_marked, StressMap& map) {
  const int low = std::max<int>(floor, stack.bottom), high = std::min<int>(floor + chunk_last, stack.top);
  if (low > high) return;
  for (int y = low - floor; y <= high - floor; ++y) {
    if (stack.held()) {
      map.set_generation(stack.spot, y, stack.generation);
    } else {
      map.set_unheld(stack.spot, y);
    }
  }
  // Most of any world is ground, which is spared the reckoning.
  const int first_solid_height = std::max<int>(low, stack.solid_from);
  const bool is_idle = !stack.hangs() && is_braced(stack, first_solid_height, high);
  if (!stack.held() || (is_idle && !may_be_marked)) return;
  const Fixed joint = joint_utilisation(stack);
  const std::vector<AxialUtilisation> axial = is_idle ? std::vector<AxialUtilisation>() : axial_utilisations(stack);
  for (int height = first_solid_height; height <= high; ++height) {
    const Fixed screened = is_idle ? 0 : std::max(joint, axial[height - stack.solid_from].worst());
    const Fixed utilisation =
        may_be_marked ? utilisation_shown(cells.mark(cell_of(stack, height)), screened) : screened;
    map.set_percent(stack.spot, height - floor, (utilisation * 100 + fixed_one / 2) >> fixed_bits);
  }
}

}  // namespace

std::optional<BlockFigures> FigureReader::at(CellPos pos) {
  const MaterialId material = cells_.material(pos);
  if (material == outside || cells_.world().materials().is_fluid(material)) return std::nullopt;
  const Stack* stack = structure_.stack_at(pos);
  if (stack == nullptr) return BlockFigures{};
  if (std::exchange(stack_, stack) != stack) figures_ = figures_of(*stack, cells_);
  return figures_[pos.y - stack->field->floor() - stack->bottom];
}

StressMap map_stress(const Structure& structure, ChunkPos pos) {
  StressMap map;
  const StackField* field = structure.find_field(pos.column());
  if (field == nullptr) return map;
  WorldReader cells(structure.world());
  const Column* column = cells.column(pos.column());
  const bool may_be_marked = column != nullptr && may_have_marks(*column);
  for (int spot = 0; spot < layer_cells; ++spot) {
    for (const Stack& stack : field->stacks(spot))
      map_stack(stack, corner_of(pos).y - field->floor(), cells, may_be_marked, map);
  }
  return map;
}

}  // namespace cairn::sim
