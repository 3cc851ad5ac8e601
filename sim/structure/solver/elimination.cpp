// Taking a node out ties all of its neighbours to one another, so the one with the fewest goes first. The order is
// found on the bare graph, and given up as soon as it looks too costly.
#include "sim/structure/solver/elimination.hpp"

#include <numeric>
#include <queue>

namespace cairn::sim {
namespace {

/// Each takes two matrices, so this is about 30 MB.
constexpr std::size_t most_ties = 40'000;

std::size_t products_for(std::size_t neighbours) { return neighbours * (neighbours + 3) / 2; }

/// A guess from the number of neighbours, which tells a wire from a plate or a solid. It errs low.
bool looks_affordable(const Level& level, std::size_t most_products) {
  std::size_t products = 0;
  for (std::uint32_t node = 0; node < level.size(); ++node) {
    const std::size_t neighbours = level.links[node].size();
    products += neighbours * neighbours * neighbours / 3;
  }
  return products <= most_products && level.links.terms.size() / 2 <= most_ties;
}

Matrix transposed(const Matrix& matrix) {
  Matrix result{};
  for (std::size_t column = 0; column < matrix.size(); ++column) {
    for (std::size_t row = 0; row < matrix.size(); ++row) result[column][row] = matrix[row][column];
  }
  return result;
}

Matrix negated(Matrix matrix) {
  for (Six& column : matrix) {
    for (double& part : column.parts) part = 0 - part;
  }
  return matrix;
}

}  // namespace

std::optional<Elimination> Elimination::of(const Level& level, std::size_t most_products,
                                           const ElasticKernels& kernels) {
  Elimination made;
  if (!looks_affordable(level, most_products) || !made.choose_order(level, most_products)) return std::nullopt;
  made.factor(level, kernels);
  return made;
}

bool Elimination::choose_order(const Level& level, std::size_t most_products) {
  std::vector<std::vector<std::uint32_t>> ties(level.size());
  // A node's count of ties, and then its number.
  const auto candidate = [&](std::uint32_t node) { return ties[node].size() << 32 | node; };
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> fewest;
  for (std::uint32_t node = 0; node < level.size(); ++node) {
    ties[node].reserve(4 * level.links[node].size());
    for (const Term link : level.links[node]) ties[node].push_back(link.node);
    fewest.push(candidate(node));
  }
  std::vector<std::uint32_t> place_of(level.size(), Level::no_node), last_seen(level.size());
  std::uint32_t visit = 0;
  for (std::size_t all_ties = 0; !fewest.empty();) {
    const std::size_t count = fewest.top() >> 32;
    const auto node = static_cast<std::uint32_t>(fewest.top());
    fewest.pop();
    if (place_of[node] != Level::no_node || count != ties[node].size()) continue;
    // All but the last few of the rest will cost as much as this one, or more.
    if (products_ + products_for(count) * (level.size() - order_.size() - count) > most_products) return false;
    if ((all_ties += count) > most_ties) return false;
    products_ += products_for(count);
    place_of[node] = static_cast<std::uint32_t>(order_.size());
    order_.push_back(node);
    for (const std::uint32_t other : ties[node]) {
      std::vector<std::uint32_t>& row = ties[other];
      const std::size_t before = row.size();
      last_seen[other] = ++visit;
      for (const std::uint32_t each : row) last_seen[each] = visit;
      *std::ranges::find(row, node) = row.back();
      row.pop_back();
      for (const std::uint32_t each : ties[node]) {
        if (last_seen[each] != visit) row.push_back(each);
      }
      if (row.size() != before) fewest.push(candidate(other));
    }
  }

  std::vector<std::vector<Term>> from_earlier(level.size());
  for (std::uint32_t place = 0; place < level.size(); ++place) {
    std::vector<std::uint32_t>& row = ties[order_[place]];
    for (std::uint32_t& other : row) other = place_of[other];
    std::ranges::sort(row);
    for (const std::uint32_t other : row) {
      const auto tie = static_cast<std::uint32_t>(later_.terms.size());
      later_.add(other, tie);
      from_earlier[other].push_back({place, tie});
    }
    later_.end_row();
    earlier_.terms.insert(earlier_.terms.end(), from_earlier[place].begin(), from_earlier[place].end());
    earlier_.end_row();
  }
  places_ = std::move(place_of);
  return true;
}

void Elimination::factor(const Level& level, const ElasticKernels& kernels) {
  from_later_.resize(later_.terms.size());
  from_earlier_.reserve(later_.terms.size());
  // Until its turn, each holds a node's pull on itself.
  inverses_.reserve(level.size());
  for (std::uint32_t place = 0; place < level.size(); ++place) {
    inverses_.push_back(negated(level.stiffness_of(order_[place])));
    for (const Term link : level.links[order_[place]]) {
      if (places_[link.node] < place) continue;
      const Term tie = *std::ranges::lower_bound(later_[place], places_[link.node], {}, &Term::node);
      from_later_[tie.matrix] = level.pulls[link.matrix];
    }
  }
  std::vector<Matrix> followings;  // How the node follows the motion of each later one.
  for (std::uint32_t place = 0; place < level.size(); ++place) {
    inverses_[place] = inverse_of(negated(inverses_[place]));
    const std::span<const Term> row = later_[place];
    followings.assign(row.size(), {});
    for (std::size_t i = 0; i < row.size(); ++i)
      kernels.add_product(inverses_[place], from_later_[row[i].matrix], followings[i]);
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Matrix& pull = from_earlier_.emplace_back(transposed(from_later_[row[i].matrix]));
      kernels.add_product(pull, followings[i], inverses_[row[i].node]);
      auto tie = later_[row[i].node].begin();
      for (std::size_t j = i + 1; j < row.size(); ++j) {
        while (tie->node != row[j].node) ++tie;
        kernels.add_product(pull, followings[j], from_later_[tie->matrix]);
      }
    }
  }
  std::iota(places_.begin(), places_.end(), 0U);
  loads_.resize(level.size());
  motions_.resize(level.size());
}

void Elimination::solve(const Six* loads, Six* motions, const ElasticKernels& kernels) {
  Product product{earlier_.starts.data(), earlier_.terms.data(), from_earlier_.data(), motions_.data(), loads_.data(),
                  loads_.data(),          places_.data(),        inverses_.data(),     motions_.data()};
  for (std::size_t place = 0; place < order_.size(); ++place) {
    loads_[place] = loads[order_[place]];
    kernels.multiply(product, place, place + 1);
  }
  product.starts = later_.starts.data();
  product.terms = later_.terms.data();
  product.matrices = from_later_.data();
  for (std::size_t place = order_.size(); place-- > 0;) {
    kernels.multiply(product, place, place + 1);
    motions[order_[place]] = motions_[place];
  }
}

}  // namespace cairn::sim
