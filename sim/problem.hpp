#pragma once

#include <string_view>
#include <vector>

#include "core/coordinates.hpp"
#include "sim/materials/fixed.hpp"

namespace cairn::sim {

enum class FailureKind : std::uint8_t { floating, joint, crushing, tearing, toppling, sliding };
/// What breaks a block. It is `none` where a piece floats, slides, or tips off powder.
enum class StressKind : std::uint8_t { none, bending, tension, shear, torsion, compression };

inline std::string_view name_of(FailureKind kind) {
  return std::array{"floating", "joint", "crushing", "tearing", "toppling", "sliding"}.at(
      static_cast<std::size_t>(kind));
}
inline std::string_view name_of(StressKind kind) {
  return std::array{"none", "bending", "tension", "shear", "torsion", "compression"}.at(static_cast<std::size_t>(kind));
}

/// Stands for a footing with no bond at all, such as sand. No other is as high.
inline constexpr Fixed unbounded_utilisation = 1'000'000'000 * fixed_one;

/// A failure as people and clients are told of it.
struct Problem {
  FailureKind kind = FailureKind::floating;
  Box place;  ///< Around the piece that floats, the blocks that break, or the footing that gives way.
  std::uint64_t blocks = 0;
  Fixed utilisation = 0;  ///< 0 for what floats.
  StressKind stress = StressKind::none;

  auto operator<=>(const Problem&) const = default;
};

/// What an edit would do to the structures.
struct Forecast {
  std::vector<Problem> problems;  ///< Those that it would add.
  /// The blocks that would then break or come loose, failure after failure. Those that they hit are not counted.
  std::uint64_t blocks_down = 0;
};

}  // namespace cairn::sim
