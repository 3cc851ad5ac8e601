#pragma once

#include "core/edits.hpp"
#include "sim/structure/structure.hpp"

// Questions that take some analysis of their own. Each does that in a trial, and so needs the originals only to read.
namespace cairn::sim {

/// `is_thorough` looks again at the changed columns whose analysis has been let go.
std::vector<Problem> find_problems(const World& world, const Structure& structure, bool is_thorough);

/// The edit must pass its check.
Forecast try_out(const Place& edit, const World& world, const Structure& structure);

}  // namespace cairn::sim
