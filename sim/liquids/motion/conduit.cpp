// The heads are found by conjugate gradients, from those of the last tick. The preconditioner is a modified incomplete
// Cholesky factor, taken from the far end of the search that found the runs. That is exact for pipes one cell wide,
// however they branch, so pressure crosses any length in a tick. What a bounded solve leaves over stays in the speeds,
// for the next.
#include "sim/liquids/motion/conduit.hpp"

#include <numeric>
#include <utility>

#include "sim/liquids/motion/pushes.hpp"

namespace cairn::sim::hydro {
namespace {

/// A solve ends when no run gains more than this many units a tick, or this share of the most that one did.
constexpr double tolerance = 1e-3, reduction = 1e-2;
constexpr std::size_t most_iterations = 48, least_iterations = 4, most_work = 1 << 16;
/// Of the fill-in that the factor leaves out, which goes to its diagonal. At 1 it may break down.
constexpr double modification = 0.995;
constexpr double most_pressure = 4.0 * tallest_world * full_level;

using Vector = std::vector<double>;

double dot(const Vector& a, const Vector& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

class HeadSolver {
 public:
  explicit HeadSolver(const Conduit& conduit) : diagonal_(conduit.members.size()), gains_(diagonal_.size()) {
    edges_.reserve(conduit.joints.size() + 1);
    for (const auto* joints : {&conduit.joints, &conduit.ports}) {
      for (const auto& [link, member, other] : *joints) {
        const double weight = link[Link::area] * link[Link::response];
        const double inflow = link.sign * link[Link::area] * link[Link::speed];
        diagonal_[member] += weight;
        gains_[member] += inflow;
        if (other < 0) continue;
        diagonal_[other] += weight;
        gains_[other] -= inflow;
        edges_.push_back({other, member, weight});
      }
    }
    // Where no port is wet, no head is fixed.
    for (double& value : diagonal_) value = value * (1 + 1e-9) + 1e-12;
    factorise();
    edges_.push_back({0, -1, 0});
  }

  /// How much each head must rise.
  Vector solve() {
    const std::size_t count = gains_.size();
    Vector rises(count), residual = gains_, search(count), product(count), eased;
    double last_fit = 1, least = tolerance;
    for (const double gain : gains_) least = std::max(least, reduction * std::abs(gain));
    for (std::size_t left = std::clamp(most_work / count, least_iterations, most_iterations); left > 0; --left) {
      if (std::ranges::all_of(residual, [&](double gain) { return std::abs(gain) < least; })) break;
      const double fit = precondition(residual, eased), kept = fit / std::exchange(last_fit, fit);
      const Edge* edge = edges_.data();
      for (int i = 0; std::cmp_less(i, count); ++i) {
        const double own = search[i] = eased[i] + kept * search[i];
        double sum = diagonal_[i] * own;
        for (; edge->later == i; ++edge) {
          product[edge->first] -= edge->weight * own;
          sum -= edge->weight * search[edge->first];
        }
        product[i] = sum;
      }
      const double curvature = dot(search, product);
      if (!(curvature > 0 && fit > 0)) break;
      const double step = fit / curvature;
      for (std::size_t i = 0; i < count; ++i) {
        rises[i] += step * search[i];
        residual[i] -= step * product[i];
      }
    }
    return rises;
  }

 private:
  struct Edge {
    int first, later;
    double weight;
    double share = 0;  ///< Its entry in the factor.
  };

  void factorise() {
    pivots_ = diagonal_;
    Vector onward(pivots_.size());
    for (const Edge& edge : edges_) onward[edge.later] += edge.weight;
    for (auto edge = edges_.rbegin(); edge != edges_.rend(); ++edge) {
      const double left_out = modification * (onward[edge->later] - edge->weight);
      edge->share = edge->weight / pivots_[edge->later];
      pivots_[edge->first] -= edge->share * (edge->weight + left_out);
    }
    for (std::size_t i = 0; i < pivots_.size(); ++i) pivots_[i] = 1 / std::max(pivots_[i], 1e-9 * diagonal_[i]);
  }

  /// Returns the product of the residual and the values that it makes of it.
  double precondition(const Vector& residual, Vector& values) const {
    values = residual;
    for (auto edge = edges_.rbegin() + 1; edge != edges_.rend(); ++edge)
      values[edge->first] += edge->share * values[edge->later];
    double fit = 0;
    const Edge* edge = edges_.data();
    for (int i = 0; i < std::ssize(values); ++i) {
      double sum = values[i] * pivots_[i];
      for (; edge->later == i; ++edge) sum += edge->share * values[edge->first];
      values[i] = sum;
      fit += residual[i] * sum;
    }
    return fit;
  }

  std::vector<Edge> edges_;  ///< In order of their later ends. The last is of no member, and stops a sweep.
  Vector diagonal_, gains_, pivots_;
};

bool has_head(RunRef run) { return run.tile->seals[run.index] != Seal::none; }

/// Whether a port is a hatch with air under it.
bool hangs(const LinkRef& port) {
  return port.is_hatch && port.sign > 0 && !port.other.is_full() && port.other[Node::roof] > port.other[Node::bed];
}

}  // namespace

bool Conduit::is_pushed(const Hydraulics& liquid) const {
  float highest = -HUGE_VALF, lowest = HUGE_VALF;
  for (const auto& [link, member, none] : ports) {
    const RunRef run = members[member], other = link.other;
    bool gives = other[Node::held] > 0, takes = other[Node::roof] > other[Node::bed];
    if (!link.is_hatch) {
      const float sill = sill_of(run, other), top = top_of(run, other);
      gives = std::min(other.level(), top) - sill > film_of(liquid);
      takes = top - sill > liquid.cling;
    } else if (link.sign < 0) {
      gives &= other.is_on_floor();
    } else {
      takes &= run.is_on_floor();
      if (takes && hangs(link)) return true;
    }
    if (gives) highest = std::max(highest, other.head());
    if (takes && !is_blocked(liquid, other)) lowest = std::min(lowest, other.head());
  }
  return highest - lowest > liquid.step;
}

void Conduit::seal() {
  double total = 0, count = 0;
  for (const RunRef run : members) {
    run[Node::sealed] = Sum::sealed;
    run.tile->has_seals = true;
    if (!has_head(run)) continue;
    total += double{run.level()} + run[Node::pressure];
    ++count;
  }
  for (std::size_t i = 0, known = count > 0 ? ports.size() : 0; known + i < ports.size(); ++i, ++count)
    total += ports[i].link.other.head();
  for (const RunRef run : members) {
    if (!has_head(run)) run[Node::pressure] = count > 0 ? static_cast<float>(total / count - run.level()) : 0;
  }
}

void Conduit::solve(const Hydraulics& liquid) {
  const Vector rises = HeadSolver(*this).solve();
  for (std::size_t i = 0; i < members.size(); ++i) {
    const RunRef run = members[i];
    run[Node::pressure] = static_cast<float>(std::clamp(run[Node::pressure] + rises[i], -most_pressure, most_pressure));
    run.tile->seals[run.index] = run[Node::pressure] >= run[Node::load] ? Seal::pressed : Seal::sucked;
  }
  for (const auto& [link, member, other] : joints)
    link[Link::speed] -= static_cast<float>(link.sign * (rises[member] - rises[other]) * link[Link::response]);
  // A long bubble rises at 0.35 of the root of g times the bore.
  const float bubble_speed = 0.7F * liquid.jet_speed;
  for (const auto& [link, member, none] : ports) {
    float& speed = link[Link::speed];
    speed -= static_cast<float>(link.sign * rises[member] * link[Link::response]);
    if (!hangs(link) || !members[member].is_on_floor()) continue;
    // Air gets into a shaft unless the liquid is fast enough to keep it out, or is gaining speed, as a siphon's is.
    const float last_speed = link[Link::flux] / full_level;
    if (-speed < bubble_speed && last_speed - speed < liquid.pull)
      members[member].tile->seals[members[member].index] = Seal::vented;
    speed = std::min(speed, 0.F);
  }
}

}  // namespace cairn::sim::hydro
