// Both labels are shortest distances, so their values do not depend on the order of work. Each round reads the stacks
// in parallel and then writes what it decided.
#include "sim/structure/graph/labels.hpp"

#include <map>

#include "sim/structure/graph/stack_field.hpp"

namespace cairn::sim {
namespace {

constexpr std::size_t batches_per_task = 4;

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
    const std::vector<Stack*> hopeful = forget_unsupported(touched);
    const auto propose = [](Stack* stack, std::vector<Offer>& offers) {
      const Label best = best_offer(*stack);
      if (best < label(*stack)) offers.push_back({stack, best});
    };
    enqueue(workers_.gather<Offer>(hopeful, stack_batch, propose));
    enqueue(gather_from<Offer>(changed_, [&](const Relabelled& lost, auto& offers) { propose(lost.stack, offers); }));
    spread_shorter_paths();

    return gather_from<Relabelled>(changed_, [](Relabelled change, std::vector<Relabelled>& out) {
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
    std::vector<Relabelled> first;  ///< Those that change for the first time in this update.
    std::vector<Stack*> again;
  };

  /// What tasks found, as they found it. To join it would be work for one thread.
  using Batches = std::vector<std::vector<Relabelled>>;

  template <class Result, class Produce>
  std::vector<Result> gather_from(std::span<const std::vector<Relabelled>> batches, Produce produce) {
    return workers_.gather<Result>(batches, batches_per_task, [&](const auto& batch, std::vector<Result>& results) {
      for (const Relabelled& change : batch) produce(change, results);
    });
  }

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

  /// Outward: a stack with no parent left loses its label, and those that relied on it are examined. That only makes
  /// offers worse, so it returns those of `touched` that had a better one to begin with.
  std::vector<Stack*> forget_unsupported(std::span<Stack* const> touched) {
    struct Verdicts {
      std::vector<Relabelled> lost;
      std::vector<Stack*> hopeful;
    };
    std::vector<Stack*> dependants, hopeful;
    for (std::span<Stack* const> suspects = touched; !suspects.empty(); suspects = dependants) {
      const bool is_first = suspects.data() == touched.data();
      const auto judge = [&](std::span<Stack* const> batch, std::vector<Verdicts>& out) {
        Verdicts& verdicts = out.emplace_back();
        for (Stack* stack : batch) {
          if (stack->has(Stack::listed)) stack->clear(Stack::listed);
          const Label best = label(*stack) == unreached ? 0 : best_offer(*stack);
          if (best > label(*stack)) verdicts.lost.push_back({stack, label(*stack), unreached});
          if (best < label(*stack) && is_first) verdicts.hopeful.push_back(stack);
        }
      };
      const std::size_t known = changed_.size();
      for (Verdicts& verdicts : workers_.gather_batches<Verdicts>(suspects, stack_batch, judge)) {
        if (!verdicts.lost.empty()) changed_.push_back(std::move(verdicts.lost));
        append(hopeful, verdicts.hopeful);
      }
      const auto lost = std::span(changed_).subspan(known);
      workers_.visit_all(lost, batches_per_task, [](const std::vector<Relabelled>& batch) {
        for (const Relabelled& change : batch) {
          change.stack->*Metric::label = unreached;
          change.stack->marks |= Stack::relabelled;
        }
      });
      dependants = gather_from<Stack*>(lost, [](const Relabelled& change, std::vector<Stack*>& out) {
        for_each_link(*change.stack, [&](Stack& other, Way way, int height) {
          if (label(other) != unreached && passed(change.before, way, height) <= label(other) &&
              other.claim(Stack::listed))
            out.push_back(&other);
        });
      });
    }
    return hopeful;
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
      const auto lower_all = [&](std::span<Stack*> batch, std::vector<Lowered>& out) {
        Lowered& lowered = out.emplace_back();
        for (Stack* stack : batch) lower(*stack, wave.key(), lowered);
      };
      auto won = workers_.gather_batches<Lowered>(std::span(wave.mapped()), stack_batch, lower_all);
      enqueue(workers_.gather<Offer>(won, 1, [](const Lowered& lowered, std::vector<Offer>& offers) {
        for (const Relabelled& change : lowered.first) offer_around(*change.stack, offers);
        for (const Stack* stack : lowered.again) offer_around(*stack, offers);
      }));
      for (Lowered& lowered : won) {
        if (!lowered.first.empty()) changed_.push_back(std::move(lowered.first));
      }
    }
  }

  /// A stack may be in a wave twice, and then one thread lowers its label.
  static void lower(Stack& stack, Label to, Lowered& lowered) {
    const std::atomic_ref shared(stack.*Metric::label);
    if (shared.load(std::memory_order_relaxed) <= to) return;
    const Label before = shared.exchange(to, std::memory_order_relaxed);
    if (before == to) return;
    if (stack.has(Stack::relabelled)) return lowered.again.push_back(&stack);
    lowered.first.push_back({&stack, before, to});
    stack.marks |= Stack::relabelled;
  }

  static void offer_around(const Stack& stack, std::vector<Offer>& offers) {
    for_each_link(stack, [&](Stack& other, Way way, int height) {
      const Label offered = passed(label(stack), way, height);
      if (offered < label(other)) offers.push_back({&other, offered});
    });
  }

  Workers& workers_;
  Batches changed_;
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
