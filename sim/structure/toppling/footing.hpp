#pragma once

#include <optional>
#include <span>

#include "sim/structure/graph/stack_field.hpp"

namespace cairn::sim {

/// A piece that stands on more faces than this cannot topple.
inline constexpr std::size_t widest_footing = 256;

/// A weight and its first moments, about some cell near it.
struct Mass {
  Wide weight = 0, moment_x = 0, moment_z = 0;

  void add(Fixed more, CellPos offset) {
    weight += more;
    moment_x += Wide{more} * offset.x;
    moment_z += Wide{more} * offset.z;
  }
};

/// A piece that leans off its footing so far that the footing may not hold it.
struct Lean {
  CellPos foot;  ///< The first of the piece's blocks that stand on the footing.
  Box footing;   ///< Around all of those blocks.
  CellPos toward;
  Fixed utilisation = 0;
  bool is_bonded = false;  ///< If not, it stands on powder alone, and is sure to topple.

  auto operator<=>(const Lean&) const = default;
};

/// One of the blocks on which a piece stands.
struct Foot {
  const Stack* stack;
  CellPos offset;  ///< From the cell that the piece's mass is taken about.
};

/// Whether the centre of mass is over the box around the feet.
bool is_balanced(const Mass& mass, std::span<const Foot> feet);

/// Takes the footing, at a height, as one beam section and compares its peak tension with its bond.
Lean lean_of(const Mass& mass, std::span<const Foot> feet, int height);

}  // namespace cairn::sim
