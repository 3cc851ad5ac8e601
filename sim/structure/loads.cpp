#include "sim/structure/loads.hpp"

#include <bit>
#include <map>
#include <tuple>

#include "sim/structure/labels.hpp"
#include "sim/structure/strength.hpp"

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
  stack.overloaded = is_overloaded(stack);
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

}  // namespace

Fixed shear_strength(const Stack& stack, const Joint& joint) {
  const auto bond = [&](int height) {
    return std::min(material_of(stack, height).bond, material_of(joint.other, height).bond);
  };
  if (stack.material != air && joint.other.material != air) return bond(joint.low) * joint.faces();
  Fixed sum = 0;
  for (int height = joint.low; height <= joint.high; ++height) sum += bond(height);
  return sum;
}

Fixed load_from_above(const Stack& stack) {
  if (!stack.under_stack) return 0;
  return stack.above()->rests() ? stack.above()->load : powder_weight(*stack.above());
}

void update_loads(std::span<Stack* const> dirty, Workers& workers, const std::function<void(const Stack&)>& checked) {
  std::map<Label, std::vector<Stack*>, std::greater<>> waves;
  auto recent = waves.end();
  const auto enqueue = [&](Stack* stack) {
    stack = base_of_pile(stack);
    if (!stack->claim(Stack::listed)) return;
    if (recent == waves.end() || recent->first != stack->generation)
      recent = waves.try_emplace(stack->generation).first;
    recent->second.push_back(stack);
  };
  waves[0].reserve(std::ranges::count(dirty, 0U, &Stack::generation));
  for (Stack* stack : dirty) {
    if (stack->held()) {
      enqueue(stack);
      continue;
    }
    stack->load = stack->moment_x = stack->moment_z = 0;
    stack->overloaded = false;
    set_bending(*stack, 0);
    checked(*stack);
  }

  while (!waves.empty()) {
    const std::vector<Stack*> wave = std::move(waves.extract(waves.begin()).mapped());
    recent = waves.end();
    const auto parents = workers.gather<Stack*>(wave, stack_batch, [](Stack* base, std::vector<Stack*>& out) {
      for (std::ptrdiff_t i = top_of_pile(base) - base; i >= 0; --i) {
        Stack& stack = base[i];
        // One that has come to rest on powder no longer loads the parents that it hung from.
        const bool hung = stack.hangs();
        if (!recompute(stack) || !(hung || stack.hangs())) continue;
        for_each_joint(stack, [&](const Joint& joint) {
          if (is_parent(stack, joint)) out.push_back(&joint.other);
        });
      }
    });
    for (Stack* base : wave) {
      base->clear(Stack::listed);
      for (const Stack& stack : std::span(base, top_of_pile(base) + 1)) checked(stack);
    }
    for (Stack* parent : parents) enqueue(parent);
  }
}

}  // namespace cairn::sim
