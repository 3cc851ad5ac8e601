#pragma once

#include <span>

#include "sim/parallel/workers.hpp"
#include "sim/structure/graph/stack_field.hpp"

namespace cairn::sim {

/// The sum, over a joint's faces, of the weaker bond of each.
Fixed shear_strength(const Stack& stack, const Joint& joint);

/// The part of an amount that a hanging stack passes through one of the joints it hangs from. Joints share by bending
/// capacity.
class JointShare {
 public:
  JointShare(const Stack& hanging, Fixed shear, int faces)
      : fraction_((static_cast<std::uint64_t>(Wide{shear} * faces >> hanging.bending_shift) << places) /
                  hanging.bending) {}

  /// Rounds toward zero, so that mirror images get equal figures.
  [[nodiscard]] Fixed of(Fixed amount) const { return static_cast<Fixed>(Wide{amount} * fraction_ / (1LL << places)); }

 private:
  static constexpr int places = 32;
  std::uint64_t fraction_;
};

inline bool is_parent(const Stack& stack, const Joint& joint) {
  return stack.generation != 0 && joint.other.generation == stack.generation - 1;
}
inline bool is_child(const Stack& stack, const Joint& joint) {
  return joint.other.generation == stack.generation + 1 && joint.other.hangs();
}

/// What the stack above puts on this one's top: all it carries if it rests there, else only its powder.
Fixed load_from_above(const Stack& stack);

/// Inward, by falling generation: recomputes each stack from its children, and stops where nothing changed. It never
/// adds differences, so rounding cannot drift.
std::vector<Checked> update_loads(std::span<Stack* const> dirty, Workers& workers);

}  // namespace cairn::sim
