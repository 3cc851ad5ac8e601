#pragma once

#include "sim/structure/solver/lattice.hpp"

namespace cairn::sim {

/// The terms of a sparse matrix, row by row.
struct SparseRows {
  std::vector<std::uint32_t> starts{0};
  LargeArray<Term> terms;

  [[nodiscard]] std::span<const Term> operator[](std::size_t row) const {
    return {terms.data() + starts[row], terms.data() + starts[row + 1]};
  }
  /// Written in place: a term that is put together and then copied stalls the processor.
  void add(std::uint32_t node, std::uint32_t matrix) { terms.emplace_back() = {node, matrix}; }
  void end_row() { starts.push_back(static_cast<std::uint32_t>(terms.size())); }
};

/// Rigid nodes and the springs between them. Each node is a connected part of one brick of cells.
///
/// Bricks are coloured like a chessboard, so a spring joins a red node to a black one. The red ones come first.
struct Level {
  static constexpr std::uint32_t no_node = UINT32_MAX, no_spring = 0;

  int brick_edge = 1;
  std::uint32_t reds = 0;
  LargeArray<CellPos> bricks{};
  SparseRows links{};                  ///< Each names a node and a spring.
  std::vector<std::uint32_t> holds{};  ///< By node, the spring that ties it to what does not move.
  std::vector<Spring> springs{Spring{}};
  std::vector<Matrix> pulls{Matrix{}};  ///< By spring: the load on a node, from the motion of the other.
  std::vector<std::uint32_t> inverse_of_node{};
  std::vector<Matrix> inverses{};  ///< Of `stiffness_of`.

  // The finest level has its links a second time, in a form that is quicker to multiply by.
  LargeArray<Stencil> stencils{};  ///< Where there is no link, it names the node after the last, which never moves.
  std::vector<Six> stiffnesses{};  ///< Of a stencil's faces, and numbered as the inverses are.

  // Between the nodes of this level and the red ones of the finer level, by a table with a matrix for each corner.
  SparseRows children{}, parents{};
  std::vector<Matrix> gathering{}, spreading{};

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(bricks.size()); }
  [[nodiscard]] std::uint32_t blacks() const { return size() - reds; }
  /// The load that it takes to move a node while all others stand still.
  [[nodiscard]] Matrix stiffness_of(std::uint32_t node) const;
};

/// A node for each block of the core. `node_of_block` is filled in.
Level finest_level(const Lattice& lattice, std::vector<std::uint32_t>& node_of_block);

/// Makes each connected part of 2 x 2 x 2 bricks one node. Nodes that have no links are left out.
Level coarsen(const Level& fine);

}  // namespace cairn::sim
