#pragma once

#include <vector>

#include "sim/structure/structure.hpp"

namespace cairn::sim {

enum class FailureKind : std::uint8_t { floating, joint, crushing, tearing, toppling };

/// The worst overload of one stack that no field protects.
struct Overload {
  const Stack* stack = nullptr;
  FailureKind kind = FailureKind::joint;
  Fixed utilisation = 0;
  std::vector<CellPos> blocks;  ///< What would break.
};

/// All that physics would bring down in a structure as it stands, in order of position.
struct Failures {
  std::vector<std::vector<const Stack*>> floating;  ///< Each entry is a piece.
  std::vector<Overload> overloads;
  std::vector<Lean> leans;
};

Failures find_failures(Structure& structure, Workers& workers);

/// Keeps only the worst overload along each load path: once that has broken, the others may be relieved.
void keep_worst_on_each_path(std::vector<Overload>& overloads);

}  // namespace cairn::sim
