#include "sim/structure/failures/failures.hpp"

#include <tuple>
#include <utility>

#include "sim/structure/failures/floating_pieces.hpp"
#include "sim/structure/graph/stack_table.hpp"
#include "sim/structure/loads/loads.hpp"
#include "sim/structure/loads/strength.hpp"

namespace cairn::sim {
namespace {

/// Where a joint fails, the weaker block of each face breaks.
Overload joint_overload(const Stack& stack, const PowerFields& power) {
  Overload overload{&stack, FailureKind::joint, joint_utilisation(stack), {}};
  if (overload.utilisation <= breaking_point) return {};
  for_each_joint(stack, [&](const Joint& joint) {
    for (int height = joint.low; is_parent(stack, joint) && height <= joint.high; ++height) {
      const Material& parent = material_of(joint.other, height);
      const bool parent_gives = !parent.anchor && parent.bond < material_of(stack, height).bond;
      const CellPos block = cell_of(parent_gives ? joint.other : stack, height);
      if (!power.protects(block)) overload.blocks.push_back(block);
    }
  });
  return overload.blocks.empty() ? Overload{} : overload;
}

Overload worst_overload(const Stack& stack, const PowerFields& power) {
  Overload worst = joint_overload(stack, power);
  for (int height = stack.solid_from; const AxialUtilisation& axial : axial_utilisations(stack)) {
    const CellPos block = cell_of(stack, height++);
    if (axial.worst() <= std::max(worst.utilisation, breaking_point) || power.protects(block)) continue;
    worst = {
        &stack, axial.crushing >= axial.tearing ? FailureKind::crushing : FailureKind::tearing, axial.worst(), {block}};
  }
  return worst;
}

/// The stacks to which a stack's load goes next.
template <class Visit>
void for_each_bearer(const Stack& stack, Visit visit) {
  if (stack.on_stack && stack.rests()) visit(*stack.below());
  if (!stack.hangs()) return;
  for_each_joint(stack, [&](const Joint& joint) {
    if (is_parent(stack, joint)) visit(joint.other);
  });
}

}  // namespace

Failures failures_among(std::span<Stack* const> troubled, std::vector<Lean> leans, const Analysis& analysis,
                        Workers& workers) {
  const PowerFields& power = analysis.power;
  std::erase_if(leans, [&](const Lean& lean) { return power.protects(lean.foot); });
  Failures failures{floating_pieces(troubled, workers), {}, leaning_pieces(analysis.graph, std::move(leans))};
  failures.overloads = workers.gather<Overload>(troubled, 64, [&](const Stack* stack, std::vector<Overload>& found) {
    if (!stack->overloaded) return;
    Overload overload = worst_overload(*stack, power);
    if (!overload.blocks.empty()) found.push_back(std::move(overload));
  });
  return failures;
}

void keep_worst_on_each_path(std::vector<Overload>& overloads) {
  if (overloads.size() < 2) return;
  struct Note {
    bool listed = false;
    Fixed own = 0, worst_carried = 0, worst_bearing = 0;
  };
  StackTable<Note> notes;
  std::vector<const Stack*> paths;
  for (const Overload& overload : overloads) {
    notes[overload.stack] = {.listed = true, .own = overload.utilisation};
    paths.push_back(overload.stack);
  }
  for (std::size_t next = 0; next < paths.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
    for_each_bearer(*paths[next], [&](const Stack& bearer) {
      if (!std::exchange(notes[&bearer].listed, true)) paths.push_back(&bearer);
    });
  }
  std::ranges::sort(paths, {}, [](const Stack* stack) { return std::tuple(stack->generation, stack->bottom); });
  for (const Stack* stack : paths) {
    Fixed worst = 0;
    for_each_bearer(*stack, [&](const Stack& bearer) {
      const Note note = notes[&bearer];
      worst = std::max({worst, note.own, note.worst_bearing});
    });
    notes[stack].worst_bearing = worst;
  }
  std::ranges::reverse(paths);
  for (const Stack* stack : paths) {
    const Note note = notes[stack];
    for_each_bearer(*stack, [&](const Stack& bearer) {
      Fixed& worst = notes[&bearer].worst_carried;
      worst = std::max({worst, note.own, note.worst_carried});
    });
  }
  // Of equals, the one nearer the ground breaks.
  std::erase_if(overloads, [&](const Overload& overload) {
    const Note note = notes[overload.stack];
    return note.own <= note.worst_bearing || note.own < note.worst_carried;
  });
}

}  // namespace cairn::sim
