// Both labels are shortest distances, so their values do not depend on the order of work. Each round reads the stacks
// in parallel and then writes what it decided.
#include "sim/structure/labels.hpp"

#include <map>

#include "sim/structure/stack_field.hpp"

namespace cairn::sim {
namespace {

enum class Way : std::uint8_t { sideways, upward, downward };

constexpr Way reversed(Way way) {
  return way == Way::sideways ? way : (way == Way::upward ? Way::downward : Way::upward);
}

struct Generation {
  static constexpr Label Stack::*label = &Stack::generation;

  static Label of_root(const Stack& /*root*/) { return 0; }
  /// Powder bears what is on it at no cost, and holds nothing up from above.
  static Label passed(Label from, Way way, int /*height*/) {
    if (way == Way::downward) return unreached;
    return way == Way::upward ? from : from + 1;
  }
};

struct Grounding {
  static constexpr Label Stack::*label = &Stack::grounding;

  static Label of_root(const Stack& root) {
    return static_cast<Label>(root.bottom == 0 ? 0 : root.lowest_anchor) << grounding_step_bits;
  }
  /// The count of steps makes a label rise along any path, so that a flat roof cannot ground itself.
  static Label passed(Label from, Way /*way*/, int height) {
    return std::max(from + 1, static_cast<Label>(height) << grounding_step_bits);
  }
};

template <class Metric>
class Relabelling {
 public:
  explicit Relabelling(Workers& workers) : workers_(workers) {}

  std::vector<Relabelled> run(std::span<Stack* const> touched) {
    forget_unsupported(touched);
    const auto propose = [](Stack* stack, std::vector<Offer>& offers) {
      const Label best = best_offer(*stack);
      if (best < label(*stack)) offers.push_back({stack, best});
    };
    const auto propose_again = [&](const Relabelled& lost, std::vector<Offer>& offers) { propose(lost.stack, offers); };
    enqueue(workers_.gather<Offer>(touched, stack_batch, propose));
    enqueue(workers_.gather<Offer>(changed_, stack_batch, propose_again));
    spread_shorter_paths();

    return workers_.gather<Relabelled>(changed_, stack_batch, [](Relabelled change, std::vector<Relabelled>& out) {
      change.stack->clear(Stack::relabelled);
      change.after = label(*change.stack);
      if (change.after != change.before) out.push_back(change);
    });
  }

 private:
  struct Offer {
    Stack* stack;
    Label label;
  };

  struct Lowered {
    Stack* stack;
    Label before;
    bool is_first;  ///< In this update.
  };

  static Label label(const Stack& stack) { return stack.*Metric::label; }
  static Label passed(Label from, Way way, int height) {
    return from == unreached ? unreached : Metric::passed(from, way, height);
  }

  /// Calls `visit(other, way to it, height of the link)`.
  template <class Visit>
  static void for_each_link(const Stack& stack, Visit visit) {
    for_each_joint(stack, [&](const Joint& joint) { visit(joint.other, Way::sideways, joint.low); });
    if (stack.on_stack) visit(*stack.below(), Way::downward, stack.bottom);
    if (stack.under_stack) visit(*stack.above(), Way::upward, stack.top + 1);
  }

  static Label best_offer(const Stack& stack) {
    Label best = stack.is_root() ? Metric::of_root(stack) : unreached;
    if (best == 0) return best;
    for_each_link(stack, [&](const Stack& other, Way way, int height) {
      best = std::min(best, passed(label(other), reversed(way), height));
    });
    return best;
  }

  /// Outward: a stack with no parent left loses its label, and those that relied on it are examined.
  void forget_unsupported(std::span<Stack* const> suspects) {
    std::vector<Stack*> dependants;
    while (!suspects.empty()) {
      const auto lost = workers_.gather<Relabelled>(suspects, stack_batch, [](Stack* stack, auto& out) {
        if (stack->has(Stack::listed)) stack->clear(Stack::listed);
        if (label(*stack) != unreached && best_offer(*stack) > label(*stack))
          out.push_back({stack, label(*stack), unreached});
      });
      workers_.visit_all(lost, 4 * stack_batch, [](const Relabelled& change) {
        change.stack->*Metric::label = unreached;
        change.stack->marks |= Stack::relabelled;
      });
      append(changed_, lost);
      dependants = workers_.gather<Stack*>(lost, stack_batch, [](const Relabelled& change, std::vector<Stack*>& out) {
        for_each_link(*change.stack, [&](Stack& other, Way way, int height) {
          if (label(other) != unreached && passed(change.before, way, height) <= label(other) &&
              other.claim(Stack::listed))
            out.push_back(&other);
        });
      });
      suspects = dependants;
    }
  }

  void enqueue(const std::vector<Offer>& offers) {
    auto wave = waves_.end();
    for (const Offer& offer : offers) {
      if (wave == waves_.end() || wave->first != offer.label) wave = waves_.try_emplace(offer.label).first;
      wave->second.push_back(offer.stack);
    }
  }

  /// Lowest label first, from the intact border. What this does not reach is held by nothing.
  void spread_shorter_paths() {
    while (!waves_.empty()) {
      auto wave = waves_.extract(waves_.begin());
      // A stack may be in a wave twice, and then one thread lowers its label.
      const auto won = workers_.gather<Lowered>(wave.mapped(), 4 * stack_batch, [&](Stack* stack, auto& out) {
        const std::atomic_ref shared(stack->*Metric::label);
        if (shared.load(std::memory_order_relaxed) <= wave.key()) return;
        const Label before = shared.exchange(wave.key(), std::memory_order_relaxed);
        if (before == wave.key()) return;
        out.push_back({stack, before, !stack->has(Stack::relabelled)});
        stack->marks |= Stack::relabelled;
      });
      for (const Lowered& each : won) {
        if (each.is_first) changed_.push_back({each.stack, each.before, wave.key()});
      }
      enqueue(workers_.gather<Offer>(won, stack_batch, [](const Lowered& each, std::vector<Offer>& offers) {
        const Stack* stack = each.stack;
        for_each_link(*stack, [&](Stack& other, Way way, int height) {
          const Label offered = passed(label(*stack), way, height);
          if (offered < label(other)) offers.push_back({&other, offered});
        });
      }));
    }
  }

  Workers& workers_;
  std::vector<Relabelled> changed_;
  std::map<Label, std::vector<Stack*>> waves_;
};

}  // namespace

std::vector<Relabelled> update_generations(std::span<Stack* const> touched, Workers& workers) {
  return Relabelling<Generation>(workers).run(touched);
}

std::vector<Relabelled> update_groundings(std::span<Stack* const> touched, Workers& workers) {
  return Relabelling<Grounding>(workers).run(touched);
}

}  // namespace cairn::sim
