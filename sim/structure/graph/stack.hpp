#pragma once

#include <atomic>
#include <cstdint>

#include "core/cell.hpp"
#include "sim/materials/fixed.hpp"

namespace cairn::sim {

class StackField;

/// For products of two `Fixed`.
__extension__ using Wide = __int128;

/// A distance from the anchors. See labels.hpp.
using Label = std::uint32_t;
inline constexpr Label unreached = UINT32_MAX;
/// A grounding label holds a height above this many bits, and a count of steps below.
inline constexpr int grounding_step_bits = 20;

/// Things break above this. The margin keeps rounding from deciding a tie.
inline constexpr Fixed breaking_point = fixed_one + fixed_one / 256;
/// Above this, the screen is not trusted and a solve decides.
inline constexpr Fixed suspect_point = fixed_one / 4;
/// A face holds this many times its bond in a straight pull.
inline constexpr int pull_per_bond = 3;
/// The share of its weight with which what stands on powder, or is powder, resists a push.
inline constexpr double powder_friction = 0.6;

/// What the screen makes of a stack: below `suspect_point`, below `breaking_point`, or beyond.
enum class Strain : std::uint8_t { slight, suspect, overloaded };

/// A vertical run of blocks, and the unit of structural work: any powder, then any solids. A new one starts wherever
/// powder lies on a solid. Heights count from the world's floor.
struct Stack {
  static constexpr std::int16_t no_anchor = -1;

  /// Bookkeeping within one update.
  enum Mark : std::uint8_t { fresh = 1, reweighed = 2, touched = 4, listed = 8, relabelled = 16, remade = 32 };

  Fixed weight = 0;  ///< Of its blocks and of the liquid that stands on it.
  Fixed load = 0;    ///< All that it carries, itself included.
  /// The load's first moments, about this stack, so that a building behaves the same anywhere.
  Fixed moment_x = 0, moment_z = 0;
  StackField* field = nullptr;
  Label generation = unreached;
  Label grounding = unreached;
  /// The bending capacity of the joints that it hangs from, shifted right by `bending_shift`. 0 unless it hangs.
  std::uint32_t bending = 0;
  std::int16_t bottom = 0, solid_from = 0, top = 0;
  std::int16_t lowest_anchor = no_anchor, highest_anchor = no_anchor;
  std::uint16_t spot = 0;
  MaterialId material = air;                             ///< Of its solids, or air if they differ or one is charred.
  MaterialId weakest_bearing = air, weakest_bond = air;  ///< Were they all charred.
  std::uint8_t bending_shift = 0;
  std::uint8_t marks = 0;
  Strain strain = Strain::slight;
  bool on_stack : 1 = false;     ///< The stack before it in memory touches it from below.
  bool under_stack : 1 = false;  ///< The stack after it in memory touches it from above.
  bool struck : 1 = false;       ///< Something has just landed on it.
  bool charred : 1 = false;      ///< At least one of its solids is.
  bool has_foliage : 1 = false;
  bool has_firm : 1 = false;    ///< One of its solids is not foliage.
  bool on_foliage : 1 = false;  ///< And that one is above one that is.

  [[nodiscard]] bool held() const { return generation != unreached; }
  [[nodiscard]] bool has_anchor() const { return lowest_anchor != no_anchor; }
  [[nodiscard]] bool has_solid() const { return solid_from <= top; }
  [[nodiscard]] bool has_powder() const { return bottom < solid_from; }
  [[nodiscard]] bool is_root() const { return bottom == 0 || has_anchor(); }
  [[nodiscard]] bool floats() const { return !held() && has_solid(); }
  [[nodiscard]] bool is_suspect() const { return strain != Strain::slight; }
  [[nodiscard]] bool hangs() const { return bending != 0; }
  /// The lowest that the highest point of a path from here to an anchor can be.
  [[nodiscard]] int grounding_height() const { return static_cast<int>(grounding >> grounding_step_bits); }

  [[nodiscard]] Stack* below() const { return on_stack ? const_cast<Stack*>(this) - 1 : nullptr; }
  [[nodiscard]] Stack* above() const { return under_stack ? const_cast<Stack*>(this) + 1 : nullptr; }
  /// Whether all of its load goes straight down, to the floor or to the stack beneath.
  [[nodiscard]] bool rests() const {
    return !has_anchor() && (bottom == 0 || (on_stack && below()->generation == generation));
  }

  [[nodiscard]] bool has(Mark mark) const { return (marks & mark) != 0; }
  /// Returns false if it had the mark already. Of threads that claim it at once, one wins.
  bool claim(Mark mark) {
    const std::atomic_ref shared(marks);
    return (shared.load(std::memory_order_relaxed) & mark) == 0 &&
           (shared.fetch_or(mark, std::memory_order_relaxed) & mark) == 0;
  }
  void clear(Mark mark) { marks &= ~mark; }
};

static_assert(sizeof(Stack) <= 72, "flat ground has a stack for each cell of its area");

}  // namespace cairn::sim
