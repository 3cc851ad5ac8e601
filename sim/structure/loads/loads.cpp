// A stack's load is its own weight, what rests on it, and its share of the load of each child that hangs from it.
// Children are one generation further out, so stacks wait in waves by generation, and the highest goes first. Those in
// a wave do not read each other, and run in parallel. A stack whose figures changed adds its parents to the next wave.
#include "sim/structure/loads/loads.hpp"

#include <bit>
#include <map>
#include <tuple>

#include "sim/structure/graph/labels.hpp"
#include "sim/structure/loads/strength.hpp"

namespace cairn::sim {
namespace {

/// Far beyond what any joint bears, and low enough that sums cannot overflow.
constexpr Fixed greatest_moment = Fixed{1} << 60;

Fixed bounded(Wide moment) { return static_cast<Fixed>(std::clamp<Wide>(moment, -greatest_moment, greatest_moment)); }

Fixed powder_weight(const Stack& stack) {
  Fixed weight = 0;
  for (int height = stack.bottom; height < stack.solid_from; ++height) weight += material_of(stack, height).weight;
  return weight;
}

void set_bending(Stack& stack, Wide bending) {
  const auto excess = static_cast<std::uint64_t>(bending >> 31);
  stack.bending_shift = static_cast<std::uint8_t>(std::bit_width(excess));
  stack.bending = static_cast<std::uint32_t>(bending >> stack.bending_shift);
}

/// Returns whether anything that its parents read has changed.
bool recompute(Stack& stack) {
  const bool rests = stack.rests();
  const bool hangs = !rests && !stack.has_anchor();
  // Powder cannot hang: under a stack that is held from above or beside, it weighs on what is beneath.
  Fixed load = stack.weight - (rests ? 0 : powder_weight(stack)) + load_from_above(stack);
  if (stack.struck) load += stack.field->impact_on(stack.spot, stack.bottom, stack.top);
  const bool bears = stack.under_stack && stack.above()->rests();
  Wide moment_x = bears ? stack.above()->moment_x : 0;
  Wide moment_z = bears ? stack.above()->moment_z : 0;
  Wide bending = 0;
  for_each_joint(stack, [&](const Joint& joint) {
    if (is_child(stack, joint)) {
      const Stack& child = joint.other;
      const JointShare share(child, shear_strength(stack, joint), joint.faces());
      const Fixed passed = share.of(child.load);
      load += passed;
      moment_x += share.of(child.moment_x) + passed * joint.step.x;
      moment_z += share.of(child.moment_z) + passed * joint.step.z;
    } else if (hangs && is_parent(stack, joint)) {
      bending += Wide{shear_strength(stack, joint)} * joint.faces();
    }
  });
  const auto figures = [&] {
    return std::tuple(stack.load, stack.moment_x, stack.moment_z, stack.bending, stack.bending_shift);
  };
  const auto before = figures();
  stack.load = load;
  stack.moment_x = bounded(moment_x);
  stack.moment_z = bounded(moment_z);
  set_bending(stack, bending);
  stack.strain = screen(stack);
  return figures() != before;
}

// A pile is a stack with those that rest on it through powder. They share a generation, so one task takes them all.

Stack* base_of_pile(Stack* stack) {
  while (stack->on_stack && stack->rests()) stack = stack->below();
  return stack;
}

Stack* top_of_pile(Stack* stack) {
  while (stack->under_stack && stack->above()->rests()) stack = stack->above();
  return stack;
}

/// The piles that wait to be recomputed, by generation.
class LoadWaves {
 public:
  explicit LoadWaves(Workers& workers) : workers_(workers) {}

  /// Calls `visit(stack, findings)` for each stack in parallel, and takes in what that finds.
  template <class Visit>
  void run(std::span<Stack* const> stacks, Visit visit) {
    constexpr std::size_t most_at_once = 1 << 16;  // Bounds the memory that findings hold.
    for (std::size_t first = 0; first < stacks.size(); first += most_at_once) {
      const auto slice = stacks.subspan(first, std::min(most_at_once, stacks.size() - first));
      const auto all = workers_.gather_batches<Findings>(slice, stack_batch, [&](auto batch, auto& out) {
        Findings& findings = out.emplace_back();
        for (Stack* stack : batch) visit(*stack, findings);
      });
      for (const Findings& findings : all) take_in(findings);
    }
  }

  [[nodiscard]] bool empty() const { return waves_.empty(); }
  std::vector<Stack*> take_highest() { return std::move(waves_.extract(waves_.begin()).mapped()); }
  std::vector<Checked> take_checked() { return std::move(checked_); }

  struct Findings {
    std::vector<std::pair<Label, Stack*>> waiting;
    std::vector<Checked> checked;

    void enqueue(Stack& stack) {
      Stack* base = base_of_pile(&stack);
      if (base->claim(Stack::listed)) waiting.emplace_back(base->generation, base);
    }
  };

 private:
  void take_in(const Findings& findings) {
    auto wave = waves_.end();
    for (const auto& [generation, base] : findings.waiting) {
      if (wave == waves_.end() || wave->first != generation) wave = waves_.try_emplace(generation).first;
      wave->second.push_back(base);
    }
    append(checked_, findings.checked);
  }

  Workers& workers_;
  std::map<Label, std::vector<Stack*>, std::greater<>> waves_;
  std::vector<Checked> checked_;
};

void recompute_pile(Stack& base, LoadWaves::Findings& findings) {
  base.clear(Stack::listed);
  for (Stack* above = top_of_pile(&base) + 1; above != &base; --above) {
    Stack& stack = above[-1];
    // One that has come to rest on powder no longer loads the parents that it hung from.
    const bool hung = stack.hangs();
    const bool changed = recompute(stack);
    note_checked(stack, findings.checked);
    if (!changed || !(hung || stack.hangs())) continue;
    for_each_joint(stack, [&](const Joint& joint) {
      if (is_parent(stack, joint)) findings.enqueue(joint.other);
    });
  }
}

}  // namespace

Fixed shear_strength(const Stack& stack, const Joint& joint) {
  const Stack& other = joint.other;
  if (stack.material != air && other.material != air)
    return std::min(material_of(stack, joint.low).bond, material_of(other, joint.low).bond) * joint.faces();
  Fixed sum = 0;
  std::array<Fixed, chunk_edge> bonds;
  for (int low = joint.low; low <= joint.high; low += chunk_edge) {
    const int high = std::min(low + chunk_last, joint.high);
    for_each_material(stack, low, high, [&](int height, const Material& own) { bonds[height - low] = own.bond; });
    for_each_material(other, low, high,
                      [&](int height, const Material& beside) { sum += std::min(bonds[height - low], beside.bond); });
  }
  return sum;
}

Fixed load_from_above(const Stack& stack) {
  if (!stack.under_stack) return 0;
  return stack.above()->rests() ? stack.above()->load : powder_weight(*stack.above());
}

std::vector<Checked> update_loads(std::span<Stack* const> dirty, Workers& workers) {
  LoadWaves waves(workers);
  // Most stacks are ground, which comes last, and so needs no place in a wave.
  const auto is_ground = [](const Stack& stack) { return stack.generation == 0 && !stack.on_stack; };
  waves.run(dirty, [&](Stack& stack, LoadWaves::Findings& findings) {
    if (is_ground(stack)) return static_cast<void>(stack.claim(Stack::listed));
    if (stack.held()) return findings.enqueue(stack);
    stack.load = stack.moment_x = stack.moment_z = 0;
    stack.strain = Strain::slight;
    set_bending(stack, 0);
    note_checked(stack, findings.checked);
  });
  while (!waves.empty()) waves.run(waves.take_highest(), recompute_pile);
  waves.run(dirty, [&](Stack& stack, LoadWaves::Findings& findings) {
    if (is_ground(stack) && stack.has(Stack::listed)) recompute_pile(stack, findings);
  });
  return waves.take_checked();
}

}  // namespace cairn::sim
