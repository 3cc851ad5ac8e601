#pragma once

#include <map>
#include <ostream>
#include <string>

#include "sim/engine/engine.hpp"

/// What a world holds, in sum and cell by cell.
namespace cairn::server {

struct Census {
  sim::Holdings held;
  std::map<std::string, std::uint64_t> cells{};   ///< By material, without air.
  std::map<std::string, std::uint64_t> volume{};  ///< The units of each liquid.
};

Census take_census(const sim::Engine& simulation);

/// CSV, with a row for each cell that is not air.
void dump_cells(sim::Engine& simulation, std::ostream& out);

}  // namespace cairn::server
