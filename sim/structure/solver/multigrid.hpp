#pragma once

#include <deque>

#include "sim/parallel/workers.hpp"
#include "sim/structure/solver/elimination.hpp"

namespace cairn::sim {

/// What a solve runs on. Neither changes its result.
struct Processor {
  Workers& workers;
  const ElasticKernels& kernels;
};

/// Finds the motions of a lattice's core under its loads, a step at a time.
class Multigrid {
 public:
  explicit Multigrid(const Lattice& lattice);

  /// Eliminates the coarsest level if that is cheap, or else adds a coarser one. Returns the nodes that it visited.
  std::size_t deepen(const Processor& on);
  [[nodiscard]] std::size_t coarsest_size() const { return stages_.back().level.size(); }
  [[nodiscard]] bool can_iterate() const { return coarsest_.has_value(); }
  /// The nodes that an iteration visits.
  [[nodiscard]] std::size_t visits() const { return visits_; }

  /// Returns whether the motions are now near enough.
  bool iterate(const Processor& on);
  /// After the last iteration.
  void finish(const Processor& on);
  /// Of a block of the core, once it is finished.
  [[nodiscard]] const Six& motion(std::uint32_t block) const { return stages_.front().solution[node_of_block_[block]]; }

 private:
  /// A level and its vectors. The last three have entries for its black nodes alone.
  struct Stage {
    explicit Stage(Level of);

    Level level;
    std::size_t steps = 1, visits = 1;  ///< In each visit to it, and the visits in an iteration.
    LargeArray<Six> load, solution, guess;
    LargeArray<Six> direction, pushed_direction, pushed_guess;
    double curvature = 0;  ///< Along the direction.
  };
  /// How far one step moved the solution.
  struct Move {
    double length = 0, energy = 0;
  };

  void solve_coarse(std::size_t depth, const Processor& on);
  static void eliminate_reds(Stage& stage, const Processor& on);
  static void restore_reds(Stage& stage, const Processor& on);
  Move step(std::size_t depth, bool is_first, const Processor& on);
  void correct_reds(std::size_t depth, const Processor& on);
  [[nodiscard]] double greatest_strain(const Processor& on) const;

  const Lattice& lattice_;
  std::vector<std::uint32_t> node_of_block_;
  std::deque<Stage> stages_;
  std::optional<Elimination> coarsest_;
  std::size_t visits_ = 0;
  int iterations_ = 0;
  double energy_ = 0, first_strain_ = 0;
};

}  // namespace cairn::sim
