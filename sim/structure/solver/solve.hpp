#pragma once

#include "sim/structure/solver/foliage.hpp"
#include "sim/structure/solver/footholds.hpp"
#include "sim/structure/solver/stresses.hpp"

namespace cairn::sim {

/// One elastic solve, from cold, in steps. Its state is a function of its region and the number of steps taken.
class Solve {
 public:
  /// A unit is about what one iteration spends on one block.
  using Work = std::int64_t;

  /// The materials must outlive it.
  Solve(Region region, const Materials& materials) : region_(std::move(region)), materials_(materials) {}
  Solve(const Solve&) = delete;
  Solve& operator=(const Solve&) = delete;

  /// It must not be done. Returns what the step cost.
  Work step(const Processor& on);
  /// About what the next will.
  [[nodiscard]] Work next_work() const;
  [[nodiscard]] bool is_done() const { return stage_ == Stage::done; }
  [[nodiscard]] std::uint32_t steps() const { return steps_; }

  [[nodiscard]] const Region& region() const { return region_; }
  /// Once it is done.
  Verdict& verdict() { return verdict_; }

 private:
  enum class Stage : std::uint8_t { joining, springing, coarsening, iterating, stressing, judging, done };

  /// Returns whether any block was pulling at the powder under it.
  bool release_powder();
  void judge();
  void show(std::span<const std::uint32_t> blocks, double utilisation);
  /// A piece that moves does so before it bends, and so it does not crack.
  void add_moving(std::span<const std::uint32_t> blocks, Failure failure);

  Region region_;
  const Materials& materials_;
  Stage stage_ = Stage::joining;
  std::uint32_t steps_ = 0;
  int releases_ = 0;
  std::unique_ptr<Lattice> lattice_;
  std::vector<PushedPiece> pushed_;
  std::vector<SlippingPiece> slipping_;
  std::unique_ptr<Multigrid> multigrid_;
  std::unique_ptr<Stresses> stresses_;
  Verdict verdict_;
};

}  // namespace cairn::sim
