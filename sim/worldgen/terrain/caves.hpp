#pragma once

#include <vector>

#include "core/coordinates.hpp"
#include "sim/worldgen/terrain/noise.hpp"

namespace cairn::sim {

/// One level of winding tunnels, which join the points of a jittered grid. They are narrow everywhere, so their roofs
/// hold, and a roof's load goes no further than the nearest wall. Places count from the world's low corner.
class Tunnels {
 public:
  struct Section {
    int floor = 0, height = 0;  ///< The lowest empty cell, and how many there are.
    bool shaft = false;         ///< It may be opened to what lies above.
  };
  static constexpr int tallest = 5, floor_swing = 3;

  Tunnels(std::uint64_t seed, int level, int floor);

  /// It keeps the tunnels of the last square of the grid, so it is for one thread.
  Section at(int x, int z);

 private:
  struct Junction {
    int x, z;
    bool east, south, shaft;
  };

  [[nodiscard]] Junction junction(int column, int row) const;
  void enter(ColumnPos square);

  Noise grid_, bend_x_, bend_z_, slope_;
  int floor_, shift_;
  ColumnPos square_{INT32_MAX, INT32_MAX};
  Junction own_{};
  std::vector<Junction> joined_;  ///< Those to which a tunnel leads from the square's own.
};

}  // namespace cairn::sim
