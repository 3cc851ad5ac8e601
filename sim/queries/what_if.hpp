#pragma once

#include "sim/edits/edit.hpp"
#include "sim/structure/failures/problems.hpp"

namespace cairn::sim {

/// What an edit would do to the structures.
struct Forecast {
  std::vector<Problem> problems;  ///< Those that it would add.
  /// The blocks that would then break or come loose, failure after failure. Those that they hit are not counted.
  std::uint64_t blocks_down = 0;
};

/// Tries the edit, and puts everything back. The structure must be up to date.
Forecast try_out(const Place& edit, World& world, Structure& structure, Workers& workers);

}  // namespace cairn::sim
