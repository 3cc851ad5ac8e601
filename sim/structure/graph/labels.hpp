#pragma once

#include <span>
#include <vector>

#include "sim/parallel/workers.hpp"
#include "sim/structure/graph/stack.hpp"

namespace cairn::sim {

/// Stacks to a task, in the passes of an update.
inline constexpr std::size_t stack_batch = 128;

struct Relabelled {
  Stack* stack;
  Label before, after;
};

/// Brings generations up to date: the fewest sideways steps from each stack to an anchored one. `touched` must hold
/// every stack that is new, or that touches or touched one that came or went.
std::vector<Relabelled> update_generations(std::span<Stack* const> touched, Workers& workers);

/// The same for grounding labels, which tell toppling what is ground below a given height and what only hangs there.
std::vector<Relabelled> update_groundings(std::span<Stack* const> touched, Workers& workers);

}  // namespace cairn::sim
