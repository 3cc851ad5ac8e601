// Flexible conjugate gradients, preconditioned by aggregation multigrid with a K-cycle (Notay and Vassilevski, 2008).
//
// A red node is tied only to black ones, so its motion follows from theirs. Every level therefore iterates on its black
// nodes alone, which halves the vectors. One step relaxes the black nodes, hands the load that this leaves on the red
// ones to the next level, takes a few such steps there, and relaxes black and then red again. No node is read while its
// own colour is written, and sums go by fixed batches, so threads change nothing.
//
// It is all in double precision. A slender member moves 10^8 times as far as any of its faces opens.
#include "sim/structure/solver/multigrid.hpp"

#include <cmath>

namespace cairn::sim {
namespace {

constexpr std::size_t rows_per_task = 2048;
constexpr int most_iterations = 200;
/// It may stop once a step adds less than this share of the energy,
constexpr double energy_tolerance = 1e-4;
/// and changes no face's utilisation by more than about this. The energy alone overlooks a small, light part.
constexpr double strain_tolerance = 0.02;
/// What a level may cost to eliminate, in products of matrices: this, and some for each block, up to the most.
constexpr std::size_t least_products = 20'000, products_per_block = 8, most_products = 150'000;
/// For counting work.
constexpr std::size_t terms_per_visit = 12, products_per_visit = 2;

std::size_t tasks_for(std::size_t rows) { return (rows + rows_per_task - 1) / rows_per_task; }

/// Calls `visit(first, beyond)` for batches of rows.
template <class Visit>
void for_each_batch(std::size_t first, std::size_t beyond, Workers& workers, const Visit& visit) {
  if (beyond - first <= rows_per_task) return visit(first, beyond);
  workers.for_each(tasks_for(beyond - first), [&](std::size_t task) {
    visit(first + task * rows_per_task, std::min(beyond, first + (task + 1) * rows_per_task));
  });
}

void multiply(const Product& product, std::size_t rows, const Processor& on) {
  for_each_batch(0, rows, on.workers,
                 [&](std::size_t first, std::size_t beyond) { on.kernels.multiply(product, first, beyond); });
}

/// The pull of their neighbours on the nodes from `first` on, which are its rows.
Product pulls_on(const Level& level, std::size_t first, const Six* motions) {
  return {.starts = &level.links.starts[first],
          .terms = level.links.terms.data(),
          .matrices = level.pulls.data(),
          .in = motions,
          .inverse_of_row = level.inverse_of_node.data() + first,
          .inverses = level.inverses.data(),
          .stencils = level.stencils.empty() ? nullptr : level.stencils.data() + first,
          .stiffnesses = level.stiffnesses.data()};
}

/// The motions of those nodes under `loads`, if given, and the pull of their neighbours, if their motions are.
Product relaxing(const Level& level, std::size_t first, const Six* loads, const Six* motions, Six* solved) {
  Product product = pulls_on(level, first, motions);
  product.base = loads;
  product.solved = solved;
  return product;
}

Product transfer(const SparseRows& rows, const std::vector<Matrix>& matrices, const Six* from, Six* to) {
  return {
      .starts = rows.starts.data(), .terms = rows.terms.data(), .matrices = matrices.data(), .in = from, .sums = to};
}

}  // namespace

Multigrid::Stage::Stage(Level of)
    : level(std::move(of)),
      load(level.size()),
      solution(level.size() + 1),
      guess(level.size() + 1),
      direction(level.blacks()),
      pushed_direction(level.blacks()),
      pushed_guess(level.blacks()) {
  solution.back() = guess.back() = {};
}

Multigrid::Multigrid(const Lattice& lattice) : lattice_(lattice) {
  visits_ = stages_.emplace_back(finest_level(lattice, node_of_block_)).level.size();
}

std::size_t Multigrid::deepen(const Processor& on) {
  const Stage& fine = stages_.back();
  const std::size_t finest = stages_.front().level.size();
  coarsest_ =
      Elimination::of(fine.level, std::min(least_products + products_per_block * finest, most_products), on.kernels);
  if (coarsest_) {
    visits_ += fine.visits * coarsest_->terms() / terms_per_visit;
    return coarsest_->products() / products_per_visit;
  }
  Stage& coarse = stages_.emplace_back(coarsen(fine.level));
  coarse.visits = fine.visits * fine.steps;
  // A level takes as many steps as it can afford, which depends on how fast the levels shrink.
  const std::size_t cost = coarse.visits * coarse.level.size();
  coarse.steps = 10 * cost <= finest ? 3 : (4 * cost <= 3 * finest ? 2 : 1);
  visits_ += cost * coarse.steps;
  return fine.level.size();
}

void Multigrid::solve_coarse(std::size_t depth, const Processor& on) {
  Stage& stage = stages_[depth];
  if (depth + 1 == stages_.size()) return coarsest_->solve(stage.load.data(), stage.solution.data(), on.kernels);
  eliminate_reds(stage, on);
  for (std::size_t count = 0; count < stage.steps; ++count) step(depth, count == 0, on);
  restore_reds(stage, on);
}

void Multigrid::eliminate_reds(Stage& stage, const Processor& on) {
  const Level& level = stage.level;
  multiply(relaxing(level, 0, stage.load.data(), nullptr, stage.guess.data()), level.reds, on);
  Product handed_on = pulls_on(level, level.reds, stage.guess.data());
  handed_on.base = handed_on.sums = stage.load.data() + level.reds;
  multiply(handed_on, level.blacks(), on);
}

void Multigrid::restore_reds(Stage& stage, const Processor& on) {
  multiply(relaxing(stage.level, 0, stage.load.data(), stage.solution.data(), stage.solution.data()), stage.level.reds,
           on);
}

void Multigrid::correct_reds(std::size_t depth, const Processor& on) {
  Stage& fine = stages_[depth];
  Stage& coarse = stages_[depth + 1];
  Product unbalanced = pulls_on(fine.level, 0, fine.guess.data());
  unbalanced.sums = fine.guess.data();
  multiply(unbalanced, fine.level.reds, on);
  multiply(transfer(coarse.level.children, coarse.level.gathering, fine.guess.data(), coarse.load.data()),
           coarse.level.size(), on);
  solve_coarse(depth + 1, on);
  multiply(transfer(coarse.level.parents, coarse.level.spreading, coarse.solution.data(), fine.guess.data()),
           fine.level.reds, on);
}

Multigrid::Move Multigrid::step(std::size_t depth, bool is_first, const Processor& on) {
  Stage& stage = stages_[depth];
  const Level& level = stage.level;
  const std::size_t reds = level.reds, blacks = level.blacks();
  Six* const guess = stage.guess.data();
  // What is left of the load on the black nodes is the residual.
  const Search search{stage.solution.data() + reds,
                      stage.load.data() + reds,
                      stage.direction.data(),
                      stage.pushed_direction.data(),
                      guess + reds,
                      stage.pushed_guess.data()};
  multiply(relaxing(level, reds, search.residual, nullptr, guess + reds), blacks, on);
  correct_reds(depth, on);
  Product black = relaxing(level, reds, search.residual, guess, guess + reds);
  black.sums = search.pushed_guess;
  multiply(black, blacks, on);
  multiply(relaxing(level, 0, nullptr, guess, guess), reds, on);

  const auto project = [&](std::size_t first, std::size_t beyond) {
    constexpr std::size_t rows_at_once = 64;
    std::array<Six, rows_at_once> pulled;
    Projections sum;
    for (; first < beyond; first += rows_at_once) {
      const std::size_t rows = std::min(rows_at_once, beyond - first);
      Product product = pulls_on(level, reds + first, guess);
      product.sums = pulled.data();
      on.kernels.multiply(product, 0, rows);
      sum += on.kernels.project(search, pulled.data(), is_first, first, first + rows);
    }
    return sum;
  };
  Projections along;
  if (blacks <= rows_per_task) {
    along = project(0, blacks);
  } else {
    std::vector<Projections> parts(tasks_for(blacks));
    for_each_batch(0, blacks, on.workers, [&](std::size_t first, std::size_t beyond) {
      parts[first / rows_per_task] = project(first, beyond);
    });
    for (const Projections& part : parts) along += part;
  }

  const double kept = is_first || !(stage.curvature > 0) ? 0 : -along.pushed_direction / stage.curvature;
  stage.curvature = along.pushed_guess + kept * along.pushed_direction;
  // Once it is solved exactly, the curvature is rounding alone.
  const double length = stage.curvature > 1e-12 * std::abs(along.pushed_guess) ? along.residual / stage.curvature : 0;
  for_each_batch(0, blacks, on.workers, [&](std::size_t first, std::size_t beyond) {
    on.kernels.advance(search, kept, length, is_first, first, beyond);
  });
  return {length, length * along.residual};
}

double Multigrid::greatest_strain(const Processor& on) const {
  const std::span<const Lattice::Block> blocks = lattice_.blocks();
  const Level& level = stages_.front().level;
  const Six* motions = stages_.front().guess.data();
  const auto norm = [](Vector v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); };
  std::vector<double> parts(tasks_for(blocks.size()));
  for_each_batch(0, blocks.size(), on.workers, [&](std::size_t first, std::size_t beyond) {
    double greatest = 0;
    for (std::size_t number = first; number < beyond; ++number) {
      const Lattice::Block& block = blocks[number];
      if (block.stem != Lattice::in_core) continue;
      const std::uint32_t node = node_of_block_[number];
      const Six& own = motions[node];
      double opening = 0;
      const auto open = [&](Face face, std::size_t axis) {
        const std::uint32_t other = level.stencils[node][face];
        if (other == level.size()) return;
        const Vector turn = angular(motions[other]) - angular(own);
        opening = std::max(opening, std::abs(motions[other][axis] - own[axis]) + norm(turn) / 2);
      };
      open(face_of_side(0), 0);
      open(upper_face, 1);
      open(face_of_side(1), 2);
      const Lattice::Strength& strength = lattice_.strength(block.grade);
      greatest = std::max(greatest, opening * strength.stiffness / (3 * strength.bond));
    }
    parts[first / rows_per_task] = greatest;
  });
  return std::ranges::max(parts);
}

bool Multigrid::iterate(const Processor& on) {
  Stage& finest = stages_.front();
  const bool is_first = iterations_++ == 0;
  if (is_first) {
    for_each_batch(0, node_of_block_.size(), on.workers, [&](std::size_t first, std::size_t beyond) {
      for (auto block = static_cast<std::uint32_t>(first); block < beyond; ++block) {
        if (node_of_block_[block] != Level::no_node) finest.load[node_of_block_[block]] = lattice_.load(block);
      }
    });
    if (stages_.size() == 1) {
      solve_coarse(0, on);
      return true;
    }
    eliminate_reds(finest, on);
  }
  const auto [length, energy] = step(0, is_first, on);
  energy_ += energy;
  if (!(energy > 0) || iterations_ == most_iterations) return true;
  if (!is_first && energy > energy_tolerance * energy_) return false;
  const double strain = std::abs(length) * greatest_strain(on);
  if (is_first) first_strain_ = strain;
  // What is far beyond its strength need not be known so well.
  return !is_first && strain <= strain_tolerance * std::sqrt(std::max(1.0, first_strain_));
}

void Multigrid::finish(const Processor& on) {
  if (stages_.size() > 1) restore_reds(stages_.front(), on);
}

}  // namespace cairn::sim
