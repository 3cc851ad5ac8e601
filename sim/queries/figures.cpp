#include "sim/queries/figures.hpp"

#include "sim/structure/loads/strength.hpp"

namespace cairn::sim {

std::vector<BlockFigures> figures_of(const Stack& stack) {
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
    if (height >= stack.solid_from) block.utilisation = std::max(joint, axial[height - stack.solid_from].worst());
  }
  return figures;
}

std::optional<BlockFigures> figures_at(const World& world, const Structure& structure, CellPos pos) {
  const MaterialId material = world.at(pos).material;
  if (material == outside || world.materials().is_fluid(material)) return std::nullopt;
  const Stack* stack = structure.stack_at(pos);
  return stack != nullptr ? figures_of(*stack)[pos.y - stack->field->floor() - stack->bottom] : BlockFigures{};
}

void map_utilisation(const Structure& structure, ChunkPos pos, Chunk& map) {
  StackField* field = structure.find_field(pos.column());
  if (field == nullptr) return;
  const int floor = corner_of(pos).y - field->floor();
  field->for_each_stack([&](const Stack& stack) {
    const int low = std::max<int>(floor, stack.bottom), high = std::min<int>(floor + chunk_last, stack.top);
    if (low > high) return;
    const auto generation = static_cast<std::uint8_t>(stack.held() ? std::min<Label>(stack.generation + 1, 254) : 255);
    for (int height = low; height <= high; ++height)
      map.writable_layer(material_plane, height - floor)[stack.spot] = generation;
    // Most of any world is ground, which is spared the reckoning.
    const int first_solid_height = std::max<int>(low, stack.solid_from);
    if (!stack.held() || (!stack.hangs() && is_braced(stack, first_solid_height, high))) return;
    const Fixed joint = joint_utilisation(stack);
    const std::vector<AxialUtilisation> axial = axial_utilisations(stack);
    for (int height = first_solid_height; height <= high; ++height) {
      const Fixed utilisation = std::max(joint, axial[height - stack.solid_from].worst());
      if (const Fixed hundredths = (utilisation * 100 + fixed_one / 2) >> fixed_bits; hundredths != 0)
        map.writable_layer(level_plane, height - floor)[stack.spot] =
            static_cast<std::uint8_t>(std::min<Fixed>(hundredths, 255));
    }
  });
  map.pack();
}

}  // namespace cairn::sim
