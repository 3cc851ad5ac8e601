#pragma once

#include "sim/structure/equilibrium/equilibrium.hpp"

namespace cairn::sim {

/// What a trial starts as. It only reads these, and they must not change until it ends or is detached.
struct Original {
  const World& world;
  const Structure& structure;
  const Equilibrium& equilibrium;
  const Kernels& kernels;
};

/// A world and an analysis of its own, for questions that take some work. It is for one thread.
class Trial {
 public:
  explicit Trial(const Original& original);

  /// Returns whether that changed the cell.
  bool put(CellPos pos, Cell cell);
  /// Brings the screen up to date, and solves until all is solved or it has done `most`. Returns whether all is.
  bool solve(Solve::Work most);
  /// By the verdicts that it has so far.
  std::vector<Finding> findings();
  /// Copies the structures that wait for a verdict, and what is around them. All else is air from now on.
  /// Returns the bytes that it then holds.
  std::size_t detach();

  [[nodiscard]] const World& world() const { return world_; }
  Structure& structure() { return structure_; }
  Equilibrium& equilibrium() { return equilibrium_; }
  Workers& workers() { return alone_; }

 private:
  class Copier;

  std::shared_ptr<Copier> copier_;
  World world_;
  Structure structure_;
  Equilibrium equilibrium_;
  const Kernels& kernels_;
  Workers alone_{1};
};

}  // namespace cairn::sim
