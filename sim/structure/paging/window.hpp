// A paged world is analysed only around what has changed or is being looked at, and yet exactly.
//
// The analysis treats a column that it does not have as air, so it is wrong near that frontier. But a stack that is
// held from close by depends only on what is close by, and in terrain nearly all are. So a column is *trusted* once
// its eight neighbours are analysed, and any neighbour that has a far-reaching stack near it is trusted too. Only
// trusted columns are acted on or reported, so nothing depends on which others happen to be in memory.
#pragma once

#include <set>

#include "sim/structure/graph/stack_field.hpp"

namespace cairn::sim {

/// The most steps that a stack can be from the ground and count as held from close by.
inline constexpr int local_reach = 10;
static_assert(3 * local_reach < chunk_edge, "what is near a trusted column must have all its supports analysed");

/// Whether its figures, or what becomes of it, may depend on something far away.
inline bool reaches_far(const Stack& stack) {
  return stack.strain == Strain::overloaded || stack.generation > local_reach ||
         stack.grounding > (static_cast<Label>(stack.bottom) << grounding_step_bits) + local_reach;
}

class Window {
 public:
  explicit Window(const Box& bounds) : bounds_(bounds) {}

  [[nodiscard]] bool trusts(ColumnPos column) const { return trusted_.contains(column); }
  /// Returns false if it was trusted already.
  bool trust(ColumnPos column) { return trusted_.insert(column).second; }
  [[nodiscard]] const std::set<ColumnPos>& trusted() const { return trusted_; }

  /// Whether a column that is not trusted has to be, for the sake of one that is.
  [[nodiscard]] bool must_trust(const StackField& field) const;
  /// Whether a search for toppling can rely on a stack and on its list of neighbours.
  [[nodiscard]] bool is_sure(const Stack& stack) const;

 private:
  Box bounds_;
  std::set<ColumnPos> trusted_;
};

/// Finds out, a little at a time, all that must be analysed before some columns can be trusted.
struct Survey {
  Survey(std::vector<ColumnPos> of, const Box& bounds) : wanted(std::move(of)), window(bounds) {}

  std::vector<ColumnPos> wanted;
  Window window;                  ///< Those that will be trusted, as far as is known, and are not yet.
  std::set<ColumnPos> columns{};  ///< All that it has come to.
  std::set<ColumnPos> front{};    ///< Those of them that have not been looked into.
};

}  // namespace cairn::sim
