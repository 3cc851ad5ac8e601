#pragma once

#include "sim/structure/graph/stack_field.hpp"
#include "sim/structure/liquid/heads.hpp"

namespace cairn::sim {

/// What is this wide in every direction is ground. No solve goes into it, unless liquid of half that depth pushes it.
inline constexpr int ground_width = 24;
inline constexpr int thickest_wall = 128;

/// The first cell from `pos` on that is no solid, or else a solid, if they go on too far for liquid beyond to matter.
CellPos far_side_of_wall(WorldReader& cells, CellPos pos, CellPos step);

/// The face of a block against which a cell of liquid lies.
class WetFace {
 public:
  /// `inward` is the step from the liquid to the block.
  WetFace(Heads& heads, CellPos block, CellPos inward) : heads_(heads), block_(block), inward_(inward) {}

  /// The force on it, less what powder or the world's side takes from behind.
  [[nodiscard]] Fixed push() const;
  /// What the screen for liquids makes of the wall or roof behind it.
  [[nodiscard]] Strain screen() const;
  [[nodiscard]] bool is_suspect() const { return screen() != Strain::slight; }
  /// The short cut for nearly all faces: whether the first few blocks of a bonded wall are enough for the open liquid
  /// beside it, even if that were up to this height.
  [[nodiscard]] bool is_ample(int surface = INT32_MIN) const;
  /// The blocks from this face inward, up to the first anchor, or until they are ground.
  [[nodiscard]] int thickness() const;
  /// The face on the wall's other side, if that is wet.
  [[nodiscard]] std::optional<WetFace> opposite() const;
  [[nodiscard]] CellPos block() const { return block_; }

 private:
  [[nodiscard]] CellPos at_depth(int depth) const {
    return block_ + CellPos{inward_.x * depth, inward_.y * depth, inward_.z * depth};
  }
  /// By an anchor, or by ground.
  [[nodiscard]] bool is_backed(int thickness) const { return heads_.cells().is_fixed(at_depth(thickness)); }
  [[nodiscard]] Fixed backing(CellPos behind) const;

  Heads& heads_;
  CellPos block_, inward_;
  mutable std::optional<int> thickness_;
};

/// Calls `visit(height, step to the liquid, the wet face)` for a stack's solids from `base` up, other than anchors.
template <class Visit>
void for_each_wet_face(const Stack& stack, int base, Heads& heads, Visit visit) {
  const auto look = [&](int height, CellPos outward) {
    const CellPos block = cell_of(stack, height);
    if (stack.field->materials().is_liquid(heads.cells().material(block + outward)) &&
        !material_of(stack, height).anchor)
      visit(height, outward, WetFace(heads, block, CellPos{} - outward));
  };
  for_each_bare_side(stack, [&](std::size_t side, int low, int high) {
    for (int height = std::max(low, base); height <= high; ++height) look(height, sides[side]);
  });
  if (base <= stack.solid_from) look(stack.solid_from, CellPos{} - up);
  look(stack.top, up);
}

}  // namespace cairn::sim
