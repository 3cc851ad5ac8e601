#pragma once

#include "sim/worldgen/tiles/brush.hpp"

namespace cairn::tiles {

/// How a room is furnished. Nothing may rise above layer 7, where it would come to carry the room above.
struct Design {
  std::string_view name;
  /// Draws what stands in the north-west, on cells 2 to 4 of each axis. Overhead it may spread one cell further.
  void (*corner)(const Brush&) = nullptr;
  /// Optional. Draws what stands on cells 6 to 8 of each axis.
  void (*centrepiece)(const Brush&) = nullptr;
};

/// What sets a built-in landscape apart. They all have one ground plan, so any can meet any other.
struct Look {
  std::string_view name;
  char letter = 0;
  Paint masonry, trim, ground, speckle, paving, inlay;
  /// Draws one column of the north wall, at least two cells high, so that no walker gets over it. Walls and gates
  /// end below layer 7. One that met the beam would join the storeys, and crush any hedge that stood beside it.
  void (*wall)(const Brush&, int x, bool covered) = nullptr;
  /// Draws the frame of a narrow doorway in the north wall.
  void (*gate)(const Brush&) = nullptr;
  std::array<Design, 3> designs;
};

extern const std::array<Look, 3> builtin_looks;

/// Stands in the north-west of a room with stairs.
void draw_lantern(const Brush& brush);

}  // namespace cairn::tiles
