#pragma once

#include "sim/structure/equilibrium/ground.hpp"
#include "sim/structure/graph/stack_table.hpp"
#include "sim/structure/liquid/wet_faces.hpp"
#include "sim/structure/solver/region.hpp"

namespace cairn::sim {

/// The stacks of one structure, and of the ground around it. It is good until the analysis or the cells change.
class Extent {
 public:
  struct Member {
    const Stack* stack;
    int base;             ///< Its blocks below this height are ground.
    int judged_from = 0;  ///< Those below this one are there only to bear and to load the rest.
  };
  /// Says of a block whether another solve has it.
  using IsBusy = std::function<bool(CellPos)>;
  enum class End : std::uint8_t { whole, cut, busy };

  /// Grows it from a stack that is held and can break. `may_be_wet` is false if the world has no liquid.
  Extent(const Structure& structure, const Stack& seed, std::size_t most_blocks, const IsBusy& is_busy,
         bool may_be_wet);

  /// If there are any, nothing else here is to be trusted.
  [[nodiscard]] const std::set<ColumnPos>& lacking() const { return ground_.lacking(); }
  /// What it took to find, in the units of a solve.
  [[nodiscard]] std::int64_t work() const {
    return 4 * std::ssize(members_) + probed_ + 12 * static_cast<std::int64_t>(heads_.runs()) + ground_.looks() / 4;
  }
  [[nodiscard]] End end() const { return end_; }
  /// From the seed outward.
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }
  /// Null if the stack is not one.
  [[nodiscard]] const Member* find(const Stack& stack) const {
    const std::uint32_t note = notes_.read(stack);
    return note >= first_member ? &members_[note - first_member] : nullptr;
  }
  /// Whether the screen doubts any of it, for its loads or for liquid.
  [[nodiscard]] bool is_suspect() const { return is_suspect_; }
  [[nodiscard]] bool may_be_wet() const { return may_be_wet_; }

 private:
  static constexpr std::uint32_t unseen = 0, left_out = 1, first_member = 2;

  /// Calls `visit` for each stack that touches one from `base` up, or bears or loads it through powder.
  template <class Visit>
  static void for_each_partner(const Stack& stack, int base, Visit visit) {
    for_each_joint(stack, [&](const Joint& joint) {
      if (joint.high >= base) visit(joint.other);
    });
    if (stack.on_stack && stack.rests() && base <= stack.solid_from) visit(*stack.below());
    if (stack.under_stack && stack.above()->rests()) visit(*stack.above());
  }

  void spread(std::size_t most_blocks, const IsBusy& is_busy);
  /// All that the structure is joined to, if that has no more blocks than this.
  std::vector<const Stack*> find_all_joined(std::size_t most_blocks);
  void add_margin(std::size_t most_blocks);
  /// Adds it, or takes more of it.
  Member& add(const Stack& stack, int base);
  void consider(const Stack& stack);
  /// Takes in each wall of this stack's that liquid may be too much for, however like ground it looks from above.
  void add_wet_walls(const Stack& stack);

  const Structure& structure_;
  Ground ground_;
  Heads heads_;
  bool may_be_wet_;
  StackTable<std::uint32_t> notes_;
  StackTable<bool> is_worked_at_depth_;
  std::vector<Member> members_;
  std::vector<std::uint32_t> waiting_;
  std::size_t spread_to_ = 0;  ///< In `waiting_`.
  std::size_t blocks_ = 0;
  std::int64_t probed_ = 0;  ///< The stacks that `find_all_joined` came to.
  bool is_suspect_ = false;
  bool has_met_ground_ = false;
  End end_ = End::whole;
};

}  // namespace cairn::sim
