#pragma once

#include "sim/structure/equilibrium/solve_queue.hpp"
#include "sim/structure/equilibrium/triggers.hpp"

namespace cairn::sim {

/// Has solves run where the screen is in doubt, and keeps their verdicts. All it writes is their marks.
///
/// Unlike the screen it has a past, since a verdict comes some ticks after its cause. So it is saved.
class Equilibrium {
 public:
  Equilibrium(World& world, Structure& structure)
      : world_(world), structure_(structure), triggers_(world.materials()) {}
  /// For a trial. It has the original's verdicts, and none of its work.
  Equilibrium(const Equilibrium& original, World& world, Structure& structure);

  void notice(const Changes& changes) { triggers_.notice(changes); }
  /// For a block whose burden has changed.
  void notice(CellPos block) { triggers_.notice(block); }
  /// Nothing comes of what it has noticed.
  void forget_changes() {
    triggers_.forget_changes();
    structure_.doubts().leans.clear();
  }

  // The structure must be up to date for these.

  /// Goes on from what was restored. In any other world, all that it has noticed is screened and solved at once.
  void start(Workers& workers, const Kernels& kernels);
  void step(std::uint64_t tick, Workers& workers, const Kernels& kernels, std::span<const Box> unfinished,
            bool is_crowded, std::vector<Event>& events);
  /// Does the work of later ticks now, until there is none or it has done `most`. Returns whether there is none.
  bool finish(Workers& workers, const Kernels& kernels, Solve::Work most = INT64_MAX);

  /// For a trial: takes on what the original has still to do.
  void add_work_of(const Equilibrium& original);
  /// Has all the columns that a world has filled screened again, a little in each tick.
  void screen_everything(const World& filled);
  /// The columns of the structures that wait for a verdict.
  [[nodiscard]] std::set<ColumnPos> reach(Workers& workers, const Kernels& kernels) const;
  [[nodiscard]] Solve::Work work_done() const { return queue_.work_done(); }

  /// Those of the last verdicts, where nothing has changed since. Power fields are not taken into account.
  [[nodiscard]] const std::vector<Failure>& failures() const { return failures_; }
  [[nodiscard]] bool at_rest() const { return queue_.is_idle() && triggers_.is_idle(); }
  void list_awake(std::vector<ChunkPos>& chunks) const;

  void save(StateWriter& writer) const;
  void restore(StateReader& reader);
  [[nodiscard]] bool was_restored() const { return was_restored_; }
  [[nodiscard]] std::uint64_t hash(std::uint64_t so_far) const;

 private:
  void take_in_changes(Workers& workers, const Kernels& kernels, std::optional<std::uint64_t> tick,
                       std::size_t from_backlog, std::span<const Box> unfinished = {});
  void work(Workers& workers, const Kernels& kernels, Solve::Work most = INT64_MAX, bool is_crowded = false);
  void record(SolveQueue::Job& job, Workers& workers);
  void note_restressed(const Box& box);

  World& world_;
  Structure& structure_;
  Triggers triggers_;
  SolveQueue queue_;
  std::vector<Failure> failures_;
  bool was_restored_ = false;
};

}  // namespace cairn::sim
