#pragma once

#include "sim/problem.hpp"
#include "sim/structure/solver/multigrid.hpp"

namespace cairn::sim {

/// How hard a solved lattice is worked. Every utilisation here is the one that decides: see `with_grace`.
class Stresses {
 public:
  /// A block can fail at each of its faces, and by being crushed.
  static constexpr Face crushed = faces.size();
  using Ways = std::array<float, faces.size() + 1>;

  Stresses(const Region& region, const Lattice& lattice, const Multigrid& solved, Workers& workers);

  /// What a face passes to its block, about the face's centre.
  static Six load_through(const Lattice& lattice, const Multigrid& solved, std::uint32_t block, Face face);

  [[nodiscard]] const Ways& ways(std::uint32_t block) const { return ways_[block]; }
  /// The worst of the ways in which this block, and not a weaker one beside it, would break.
  [[nodiscard]] float utilisation(std::uint32_t block) const;
  [[nodiscard]] StressKind kind(std::uint32_t block, Face way) const;

 private:
  void work_out(std::uint32_t number, std::span<Ways> pushes);
  [[nodiscard]] float crushing(std::uint32_t number, const Ways& pushes) const;
  [[nodiscard]] bool is_condemned(const Lattice::Block& block) const { return region_.strands[block.strand].condemned; }

  const Region& region_;
  const Lattice& lattice_;
  const Multigrid& solved_;
  LargeArray<Ways> ways_;
};

}  // namespace cairn::sim
