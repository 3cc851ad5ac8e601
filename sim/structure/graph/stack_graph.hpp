#pragma once

#include <unordered_map>

#include "sim/structure/graph/labels.hpp"
#include "sim/structure/graph/stack_field.hpp"

namespace cairn::sim {

/// The stacks that an update must look at, each once.
struct Touched {
  std::vector<Stack*> stacks;
  std::vector<Stack*> reweighed, remade;
  int highest_change = 0;
  bool has_all = false;  ///< In a first analysis there are no neighbours left to add.

  /// Calls `reach(item, add)` for each item, in parallel.
  template <class Items, class Reach>
  void add_all(const Items& items, std::size_t batch, Workers& workers, Reach reach) {
    if (has_all) return;
    append(stacks, workers.gather<Stack*>(items, batch, [&](const auto& item, std::vector<Stack*>& out) {
      reach(item, [&](Stack& stack) {
        if (stack.claim(Stack::touched)) out.push_back(&stack);
      });
    }));
  }
};

/// The stacks of a world, a field to each column, and what has changed since they were found. A column that has no
/// field counts as air.
class StackGraph {
 public:
  using RebuiltField = std::function<void(const StackField&, const StackField::Rebuilt&)>;

  explicit StackGraph(const World& world) : world_(world) {}
  /// A trial: it starts as the original, over cells that start as the original's. It copies each field when that is
  /// first reached, so it costs what it touches, and is for one thread. The original must not change meanwhile.
  StackGraph(const StackGraph& original, const World& cells)
      : world_(cells),
        original_(&original),
        impacts_(original.impacts_),
        loads_(original.loads_),
        burdens_(original.burdens_),
        pending_(original.pending_) {}
  StackGraph(const StackGraph&) = delete;
  StackGraph& operator=(const StackGraph&) = delete;

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] StackField* find_field(ColumnPos pos) const;
  [[nodiscard]] Stack* stack_at(CellPos pos) const;
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  void notice(ColumnPos column, const WeightChange& change) { pending_[column] |= change; }
  void notice_whole(ColumnPos column) { notice(column, WeightChange::of_whole_column(world_.bounds())); }
  /// Returns the blocks whose burdens changed.
  std::vector<CellPos> set_loads(const Impacts& impacts, const Burdens& burdens);
  [[nodiscard]] const Burdens& burdens() const { return burdens_; }
  [[nodiscard]] const Impacts& impacts() const { return impacts_; }
  [[nodiscard]] bool is_current() const { return pending_.empty(); }
  auto take_pending() { return pending_.take(); }

  /// Finds the stacks again where changes were noticed, and tells of each field that this changed, in order.
  Touched rebuild(Workers& workers, const RebuiltField& tell);
  /// Ends a trial's ties to the original, and makes it good on any thread. What it has not reached is air from now on.
  void detach();
  /// Returns the stacks that have lost a neighbour by it.
  Touched drop(std::span<const ColumnPos> columns);

 private:
  [[nodiscard]] StackField* own_field(ColumnPos pos) const;
  StackField& link(std::unique_ptr<StackField> field) const;

  const World& world_;
  const StackGraph* original_ = nullptr;
  Impacts impacts_, loads_;  ///< The second has the burdens too.
  Burdens burdens_;
  ColumnMap<WeightChange> pending_;
  /// A trial adds to it as it is read.
  mutable std::unordered_map<ColumnPos, std::unique_ptr<StackField>, PosHash> fields_;
  mutable std::size_t bytes_ = 0;
};

}  // namespace cairn::sim
