#pragma once

#include "sim/kernels/kernels.hpp"
#include "sim/structure/equilibrium/extent.hpp"
#include "sim/structure/equilibrium/seeds.hpp"
#include "sim/structure/solver/solve.hpp"

namespace cairn::sim {

/// The solves that wait and those that run. It shares out a budget of work in each tick, so when a verdict comes
/// depends on the world alone.
class SolveQueue {
 public:
  struct Job {
    std::unique_ptr<Solve> solve{};
    Lane lane = Lane::small;
    bool is_needed = true;  ///< If not, the screen has no doubts any more, and it takes no step.
    std::uint32_t age = 0;  ///< In ticks.
    std::uint64_t region_hash = 0;
    Box box{};
  };
  struct Turn {
    Structure& structure;
    Workers& workers;
    const Kernels& kernels;
    bool may_be_wet;
    Solve::Work most_work = INT64_MAX;  ///< For a trial, which may have less to spend than a tick.
    bool is_crowded = false;  ///< So many players are at work that no burst would see the end of their solves.
  };

  void add(std::span<const CellPos> seeds) { seeds_.add(seeds); }
  /// An impact lasts for one tick, so it is kept for the solve of what it hit, if that has to wait.
  void add(const Impacts& impacts);
  /// Has all that the other has still to do wait here.
  void add_work_of(const SolveQueue& other);

  /// One tick's work. Returns the jobs that it finished, in order.
  std::vector<Job> work(const Turn& turn);
  /// The total so far.
  [[nodiscard]] Solve::Work work_done() const { return work_done_; }
  [[nodiscard]] bool is_idle() const { return seeds_.empty() && jobs_.empty(); }
  [[nodiscard]] const std::vector<Job>& jobs() const { return jobs_; }
  /// A block of each structure that waits or runs.
  [[nodiscard]] std::vector<CellPos> blocks() const;
  /// Where those wait or run.
  void list_chunks(std::vector<ChunkPos>& chunks) const;
  /// The columns of all those structures.
  [[nodiscard]] std::set<ColumnPos> reach(const Turn& turn) const;

  void save(StateWriter& writer) const;
  void restore(StateReader& reader, const World& world);
  /// After `restore`: takes the steps that each solve had taken.
  void catch_up(const Turn& turn);
  [[nodiscard]] std::uint64_t hash(std::uint64_t so_far) const;

 private:
  [[nodiscard]] const Job* job_at(CellPos block) const;
  /// Returns the work that it took, whether or not a job came of it.
  Solve::Work admit(CellPos seed, Lane lane, const Turn& turn);
  void start_job(const Extent& extent, Lane lane, const Turn& turn);
  void work_on_small(const Turn& turn, std::vector<Job>& finished);
  void work_on_large(const Turn& turn, std::vector<Job>& finished);
  void collect(std::vector<Job>& finished);

  SeedQueue seeds_;
  Impacts impacts_;
  std::vector<Job> jobs_;
  std::vector<std::uint32_t> restored_steps_;
  std::uint32_t busy_ticks_ = 0;  ///< In a row, in which the small lane has used most of its budget.
  Solve::Work work_done_ = 0;
};

}  // namespace cairn::sim
