#pragma once

#include <optional>

#include "sim/structure/solver/level.hpp"

namespace cairn::sim {

/// Solves a level exactly, by sparse Gaussian elimination. That is cheap just where multigrid is slow: for wires, thin
/// frames and whatever else has few nodes in any section.
class Elimination {
 public:
  /// Nothing, if it would take more than so many products of matrices.
  static std::optional<Elimination> of(const Level& level, std::size_t most_products, const ElasticKernels& kernels);

  /// The products that it took.
  [[nodiscard]] std::size_t products() const { return products_; }
  /// Those of a matrix and a vector, in each solve.
  [[nodiscard]] std::size_t terms() const { return 2 * later_.terms.size(); }
  void solve(const Six* loads, Six* motions, const ElasticKernels& kernels);

 private:
  bool choose_order(const Level& level, std::size_t most_products);
  void factor(const Level& level, const ElasticKernels& kernels);

  std::vector<std::uint32_t> order_;  ///< The nodes, as they are taken out. All below is by place in this order.
  SparseRows later_, earlier_;        ///< The nodes that each is tied to when it, or the other, is taken out.
  std::vector<Matrix> from_later_, from_earlier_, inverses_;
  std::vector<std::uint32_t> places_;  ///< 0, 1, 2 and so on.
  std::vector<Six> loads_, motions_;
  std::size_t products_ = 0;
};

}  // namespace cairn::sim
