// Products of 6 x 6 matrices. A lane is one of a node's numbers and never meets another lane but in a fixed sum, so the
// width of a vector changes no result.
#if defined(CAIRN_ELASTIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_ELASTIC_INL
#undef CAIRN_ELASTIC_INL
#else
#define CAIRN_ELASTIC_INL
#endif

#include <hwy/highway.h>

#include "sim/kernels/elastic.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::sim::HWY_NAMESPACE::elastic {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, 8>;
constexpr Tag tag;
constexpr std::size_t lanes = hn::MaxLanes(tag);

/// A `Six` in registers.
struct Held {
  static constexpr std::size_t count = (6 + lanes - 1) / lanes;
  hn::Vec<Tag> vectors[count];  // NOLINT(modernize-avoid-c-arrays): as a template's argument it loses its alignment.

  // NOLINTNEXTLINE(modernize-use-equals-default): GCC would build a default one without the target's instructions.
  HWY_INLINE Held() {}
  HWY_INLINE static Held zero() {
    Held held;
    for (auto& vector : held.vectors) vector = hn::Zero(tag);
    return held;
  }
  HWY_INLINE static Held of(const Six& six) {
    Held held;
    for (std::size_t i = 0; i < count; ++i) held.vectors[i] = hn::Load(tag, &six.parts[i * lanes]);
    return held;
  }
  HWY_INLINE void store(Six& six) const {
    for (std::size_t i = 0; i < count; ++i) hn::Store(vectors[i], tag, &six.parts[i * lanes]);
    for (std::size_t part = count * lanes; part < six.parts.size(); ++part) six[part] = 0;
  }
  HWY_INLINE Held operator+(Held other) const {
    for (std::size_t i = 0; i < count; ++i) other.vectors[i] = hn::Add(vectors[i], other.vectors[i]);
    return other;
  }
  HWY_INLINE Held operator-(Held other) const {
    for (std::size_t i = 0; i < count; ++i) other.vectors[i] = hn::Sub(vectors[i], other.vectors[i]);
    return other;
  }
  HWY_INLINE Held operator*(Held other) const {
    for (std::size_t i = 0; i < count; ++i) other.vectors[i] = hn::Mul(vectors[i], other.vectors[i]);
    return other;
  }
  HWY_INLINE Held operator*(double factor) const {
    Held held;
    for (std::size_t i = 0; i < count; ++i) held.vectors[i] = hn::Mul(vectors[i], hn::Set(tag, factor));
    return held;
  }
  [[nodiscard]] HWY_INLINE double total() const {
    Six six;
    store(six);
    return ((six[0] + six[1]) + (six[2] + six[3])) + (six[4] + six[5]);
  }
};

HWY_INLINE Held times(const Matrix& matrix, const Six& vector) {
  const auto part = [&](std::size_t column) HWY_ATTR __attribute__((always_inline)) {
    return Held::of(matrix[column]) * vector[column];
  };
  return ((part(0) + part(1)) + (part(2) + part(3))) + (part(4) + part(5));
}

inline void add_product(const Matrix& left, const Matrix& right, Matrix& sum) {
  for (std::size_t column = 0; column < sum.size(); ++column)
    (Held::of(sum[column]) + times(left, right[column])).store(sum[column]);
}

constexpr std::size_t rows_at_once = 32;

inline void add_terms(const Product& product, std::size_t first, std::size_t rows, Six* sums) {
  const Term* term = product.terms + product.starts[first];
  const Matrix* const matrices = product.matrices;
  const Six *const in = product.in, *const base = product.base;
  for (std::size_t row = first; row < first + rows; ++row) {
    Held sum = base != nullptr ? Held::of(base[row]) : Held::zero();
    for (const Term* end = product.terms + product.starts[row + 1]; term != end; ++term)
      sum = sum + times(matrices[term->matrix], in[term->node]);
    sum.store(sums[row - first]);
  }
}

/// A face of stiffness k, toward n, pulls with the force k (u − θ × n / 2) and the moment k (θ / 12 − θ across n / 4 −
/// u × n / 2). So two opposite faces need only the sum and the difference of their neighbours' motions.
inline void add_stencils(const Product& product, std::size_t first, std::size_t rows, Six* sums) {
  constexpr double along = 1.0 / 12, across = 1.0 / 12 - 1.0 / 4;
  static constexpr std::array<Six, 3> of_sums{
      {{{1, 1, 1, along, across, across}}, {{1, 1, 1, across, along, across}}, {{1, 1, 1, across, across, along}}}};
  std::array<std::array<Six, 3>, rows_at_once> differences;
  const Six *const in = product.in, *const base = product.base, *const all_stiffnesses = product.stiffnesses;
  const Stencil* const stencils = product.stencils;
  const std::uint32_t* const kinds = product.inverse_of_row;
  for (std::size_t row = first; row < first + rows; ++row) {
    const Six& stiffnesses = all_stiffnesses[kinds[row]];
    const auto pair = [&](std::size_t axis, std::size_t ahead, std::size_t behind) HWY_ATTR
        __attribute__((always_inline)) {
      const Held one = Held::of(in[stencils[row][ahead]]) * stiffnesses[ahead];
      const Held other = Held::of(in[stencils[row][behind]]) * stiffnesses[behind];
      (one - other).store(differences[row - first][axis]);
      return (one + other) * Held::of(of_sums[axis]);
    };
    const Held sum = pair(0, 1, 3) + pair(1, 5, 0) + pair(2, 2, 4);
    (base != nullptr ? Held::of(base[row]) + sum : sum).store(sums[row - first]);
  }
  for (std::size_t row = 0; row < rows; ++row) {
    const auto& [x, y, z] = differences[row];
    Six& sum = sums[row];
    sum[0] += (y[5] - z[4]) / 2;
    sum[1] += (z[3] - x[5]) / 2;
    sum[2] += (x[4] - y[3]) / 2;
    sum[3] += (y[2] - z[1]) / 2;
    sum[4] += (z[0] - x[2]) / 2;
    sum[5] += (x[1] - y[0]) / 2;
  }
}

inline void multiply(const Product& product, std::size_t first, std::size_t beyond) {
  // Each stage takes some rows at a time, so that no sum is read back while it is still being stored.
  std::array<Six, rows_at_once> scratch;
  for (; first < beyond; first += rows_at_once) {
    const std::size_t rows = std::min(rows_at_once, beyond - first);
    Six* sums = product.sums != nullptr ? product.sums + first : scratch.data();
    if (product.in != nullptr) (product.stencils != nullptr ? add_stencils : add_terms)(product, first, rows, sums);
    if (product.solved == nullptr) continue;
    const Six* loads = product.in != nullptr ? sums : product.base + first;
    for (std::size_t row = first; row < first + rows; ++row)
      times(product.inverses[product.inverse_of_row[row]], loads[row - first]).store(product.solved[row]);
  }
}

inline Projections project(const Search& search, const Six* pulled, bool is_first, std::size_t first,
                           std::size_t beyond) {
  Held on_residual = Held::zero(), on_guess = Held::zero(), on_direction = Held::zero();
  for (std::size_t row = first; row < beyond; ++row) {
    const Held guess = Held::of(search.guess[row]);
    const Held pushed = Held::of(search.pushed_guess[row]) - Held::of(pulled[row - first]);
    pushed.store(search.pushed_guess[row]);
    on_residual = on_residual + guess * Held::of(search.residual[row]);
    on_guess = on_guess + guess * pushed;
    if (!is_first) on_direction = on_direction + guess * Held::of(search.pushed_direction[row]);
  }
  return {on_residual.total(), on_guess.total(), on_direction.total()};
}

inline void advance(const Search& search, double kept, double length, bool is_first, std::size_t first,
                    std::size_t beyond) {
  for (std::size_t row = first; row < beyond; ++row) {
    Held direction = Held::of(search.guess[row]), pushed = Held::of(search.pushed_guess[row]);
    Held solution = Held::zero();
    if (!is_first) {
      direction = direction + Held::of(search.direction[row]) * kept;
      pushed = pushed + Held::of(search.pushed_direction[row]) * kept;
      solution = Held::of(search.solution[row]);
    }
    direction.store(search.direction[row]);
    pushed.store(search.pushed_direction[row]);
    (solution + direction * length).store(search.solution[row]);
    (Held::of(search.residual[row]) - pushed * length).store(search.residual[row]);
  }
}

}  // namespace cairn::sim::HWY_NAMESPACE::elastic
HWY_AFTER_NAMESPACE();

#endif
