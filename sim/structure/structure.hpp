#pragma once

#include "sim/structure/failures/problems.hpp"
#include "sim/structure/paging/coverage.hpp"

namespace cairn::sim {

/// The structural analysis of a world, kept up to date incrementally. It is the screen: it says what floats and what
/// may be overloaded, and breaks nothing.
///
/// Its state is a function of the cells and the impacts alone: whatever edits led there, it equals a full analysis.
class Structure {
 public:
  explicit Structure(const World& world) : analysis_(world) {}
  /// A trial, which leaves the original as it is. See StackGraph.
  Structure(const Structure& original, const World& cells)
      : analysis_(original.analysis_, cells), coverage_(original.coverage_->copy()) {}

  void notice(const Changes& changes);
  void notice_whole(ColumnPos column) { analysis_.graph.notice_whole(column); }
  /// Replaces both from the next update on. Returns the blocks whose burdens changed.
  std::vector<CellPos> set_loads(const Impacts& impacts, const Burdens& burdens = {}) {
    return analysis_.graph.set_loads(impacts, burdens);
  }
  /// Once for all that was noticed since the last time. The rest of this class reads the world too, so it is only
  /// good while the cells are as they were then.
  void update(Workers& workers, std::vector<Event>& events);
  /// Updates, and makes sure of these columns. In a paged world, the figures of any other may be absent or wrong.
  void examine(std::span<const ColumnPos> columns, Workers& workers);

  /// Whether an update has found trouble, or a field has failed, since the failures were last found.
  [[nodiscard]] bool has_new_trouble() const { return analysis_.trouble.is_new; }
  /// What floats, what topples off powder, and what comes of the failures that solves have found.
  Failures find_failures(std::span<const Failure> verdicts, Workers& workers);
  /// Those off powder.
  std::vector<Lean> leans(Workers& workers);
  /// Of any piece that holds a seed. It widens the analysis as far as that takes.
  std::vector<Lean> find_sure_leans(const Seeds& seeds, Workers& workers);
  Doubts& doubts() { return analysis_.doubts; }
  /// Examines columns, and has the doubts about them raised again.
  void rescreen(std::span<const ColumnPos> columns, Workers& workers);
  /// Has all that is known to be in trouble looked at again.
  void renew_trouble() { analysis_.trouble.is_new = true; }

  /// For a trial. See StackGraph.
  void detach() { analysis_.graph.detach(); }

  [[nodiscard]] const World& world() const { return analysis_.graph.world(); }
  [[nodiscard]] bool is_exact(ColumnPos column) const { return coverage_->trusts(column); }
  [[nodiscard]] const StackField* find_field(ColumnPos pos) const { return analysis_.graph.find_field(pos); }
  [[nodiscard]] const Stack* stack_at(CellPos pos) const { return analysis_.graph.stack_at(pos); }
  [[nodiscard]] const PowerFields& power() const { return analysis_.power; }
  [[nodiscard]] const Burdens& burdens() const { return analysis_.graph.burdens(); }
  [[nodiscard]] const Impacts& impacts() const { return analysis_.graph.impacts(); }
  void note_restressed(ColumnPos column, int low_y, int high_y);
  std::vector<ChunkPos> take_restressed() { return analysis_.take_restressed(); }
  [[nodiscard]] std::uint64_t stacks_checked() const { return analysis_.stacks_checked(); }

  // For those who keep it within a limit of memory.

  [[nodiscard]] std::size_t bytes() const { return analysis_.graph.bytes(); }
  /// From now on, only what has changed or is examined is kept exact.
  void use_window(Workers& workers);
  /// The columns that `examine` would have to analyse next, for the survey's. None, once it would analyse nothing.
  std::vector<ColumnPos> lacking(Survey& survey) const { return coverage_->lacking(analysis_, survey); }
  /// Does that much of the work of a later `examine`.
  void analyse(std::span<const ColumnPos> columns, Workers& workers);
  /// The columns that must stay analysed: those with a power source, and with trouble if that is kept.
  [[nodiscard]] std::set<ColumnPos> needed_columns(bool with_trouble) const;
  /// Stops trusting all but the columns that are needed or in use, and returns those that these depend on.
  std::set<ColumnPos> narrow(bool with_trouble, const std::function<bool(ColumnPos)>& is_in_use, Workers& workers);
  /// Frees the analysis of columns that `narrow` has let go.
  void drop(std::span<const ColumnPos> columns, Workers& workers);

 private:
  /// Notes the leans as trouble or as doubts. Returns whether any is trouble.
  bool note_leans(const Seeds& seeds, Workers& workers);
  /// The stacks of a trusted column that float, in order of position.
  [[nodiscard]] std::vector<Stack*> troubled_stacks(ColumnPos column) const;

  Analysis analysis_;
  std::unique_ptr<Coverage> coverage_ = std::make_unique<Coverage>();
};

}  // namespace cairn::sim
