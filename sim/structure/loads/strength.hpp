#pragma once

#include <vector>

#include "sim/structure/graph/stack_field.hpp"

namespace cairn::sim {

// How hard a stack's kept load works its blocks. These read only the stack and those that touch it.

/// Of the joints that a held stack hangs from, by beam theory; 0 if it does not hang.
Fixed joint_utilisation(const Stack& stack);

struct AxialUtilisation {
  Fixed crushing = 0, tearing = 0;

  [[nodiscard]] Fixed worst() const { return std::max(crushing, tearing); }
};

/// For each solid of a held stack, from the lowest.
std::vector<AxialUtilisation> axial_utilisations(const Stack& stack);

Strain screen(const Stack& stack);

/// For each block of a stack, from the lowest: its weight × (1 − external support), which a power source pays for.
std::vector<Fixed> block_stresses(const Stack& stack);

/// Whether solids cover all four sides of a stack at these heights. Deep ground may then carry more than a free column
/// could.
bool is_braced(const Stack& stack, int low, int high);

}  // namespace cairn::sim
