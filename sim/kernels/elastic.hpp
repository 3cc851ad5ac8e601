#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// What the kernels of the elastic solver work on. sim/structure/solver says what it all means.
namespace cairn::sim {

/// A displacement and a rotation, or a force and a moment. The last two numbers are 0, and fill a cache line.
struct alignas(64) Six {
  std::array<double, 8> parts;

  double& operator[](std::size_t part) { return parts[part]; }
  double operator[](std::size_t part) const { return parts[part]; }
};

/// By columns.
using Matrix = std::array<Six, 6>;

/// One entry of a sparse matrix of matrices. Most are alike, so it names one of a table.
struct Term {
  std::uint32_t node, matrix;
};

/// The nodes beyond the six faces of a block, in the order of `faces`.
using Stencil = std::array<std::uint32_t, 6>;

/// For each row: `sum = base + Σ matrix × in[node]` over its terms, and `solved = inverse × sum`. What is null is left
/// out.
struct Product {
  const std::uint32_t* starts = nullptr;
  const Term* terms = nullptr;
  const Matrix* matrices = nullptr;
  const Six* in = nullptr;
  const Six* base = nullptr;
  Six* sums = nullptr;
  const std::uint32_t* inverse_of_row = nullptr;
  const Matrix* inverses = nullptr;
  Six* solved = nullptr;
  /// If given, these stand for the terms: the pulls of single faces, whose matrices are mostly zeros.
  const Stencil* stencils = nullptr;
  const Six* stiffnesses = nullptr;  ///< By `inverse_of_row`.
};

/// The vectors of flexible conjugate gradients. Each `pushed` is the matrix times the vector before it.
struct Search {
  Six *solution, *residual;
  Six *direction, *pushed_direction;
  const Six* guess;
  Six* pushed_guess;
};

/// Sums over rows, of the guess times each of these.
struct Projections {
  double residual = 0, pushed_guess = 0, pushed_direction = 0;

  Projections& operator+=(const Projections& more) {
    return *this = {residual + more.residual, pushed_guess + more.pushed_guess,
                    pushed_direction + more.pushed_direction};
  }
};

struct ElasticKernels {
  void (*add_product)(const Matrix& left, const Matrix& right, Matrix& sum);
  void (*multiply)(const Product& product, std::size_t first, std::size_t beyond);
  /// Takes `pulled` from the pushed guess first. The first step has no direction yet.
  Projections (*project)(const Search& search, const Six* pulled, bool is_first, std::size_t first, std::size_t beyond);
  /// The new direction is the guess plus `kept` times the old one, and the solution moves by `length` times that.
  void (*advance)(const Search& search, double kept, double length, bool is_first, std::size_t first,
                  std::size_t beyond);
};

}  // namespace cairn::sim
