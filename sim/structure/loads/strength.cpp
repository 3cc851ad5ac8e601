// A hanging stack's joints are taken as one beam section, which bears its load in shear and its moments in bending.
// Along a stack, the forces that enter and leave at each height are summed from the top, which gives the push or pull
// through each face. Cheap bounds come first, since nearly all stacks are far from failing.
#include "sim/structure/loads/strength.hpp"

#include <cstdlib>
#include <utility>

#include "sim/structure/loads/loads.hpp"

namespace cairn::sim {
namespace {

constexpr Fixed suspects_per_limit = fixed_one / suspect_point;
constexpr Fixed greatest_utilisation = Fixed{1} << 46;

Fixed ratio(Wide demand, Wide capacity) {
  return static_cast<Fixed>(std::min<Wide>((demand << fixed_bits) / capacity, greatest_utilisation));
}

Wide bending_demand(const Stack& stack) {
  return 2 * (Wide{std::abs(stack.moment_x)} + std::abs(stack.moment_z)) + stack.load;
}

/// One of a stack's solids.
struct Section {
  const Material* material;
  Fixed force;  ///< Through its lower face. Pushing is positive.
  int braces;   ///< The solids beside it.
};

/// Each with the weight that enters the stack there, less what leaves for its parents.
void find_net_forces(const Stack& stack, std::span<Section> sections) {
  const auto at = [&](int height) -> Section& { return sections[height - stack.solid_from]; };
  for_each_material(stack, stack.solid_from, stack.top, [&](int height, const Material& material) {
    at(height) = {&material, material.weight, 0};
  });
  for (int height = stack.solid_from; stack.struck && height <= stack.top; ++height)
    at(height).force += stack.field->impact_on(stack.spot, height, height);
  at(stack.top).force += stack.field->liquid_on(stack.spot, stack.top) + load_from_above(stack);
  for_each_joint(stack, [&](const Joint& joint) {
    const bool leaves = stack.hangs() && is_parent(stack, joint);
    Fixed each = 0;
    if (leaves || is_child(stack, joint)) {
      const Stack& hanging = leaves ? stack : joint.other;
      each = JointShare(hanging, shear_strength(stack, joint), joint.faces()).of(hanging.load) / joint.faces();
    }
    for (Section& section : sections.subspan(joint.low - stack.solid_from, joint.faces())) {
      section.force += leaves ? -each : each;
      ++section.braces;
    }
  });
}

/// Turns net forces into the force through each solid's lower face.
void accumulate_downward(const Stack& stack, std::span<Section> sections) {
  Fixed running = 0;
  for (std::size_t i = sections.size(); i-- > 0;) {
    running += sections[i].force;
    if (std::cmp_equal(stack.solid_from + i, stack.lowest_anchor) && stack.bottom != 0) {
      running = 0;
      for (const Section& below : sections.first(i)) running -= below.force;
    } else if (sections[i].material->anchor) {
      running = 0;
    }
    sections[i].force = running;
  }
}

/// Calls `visit(index, utilisation)` for each solid that could be crushed or torn, and has a force that `matters(force,
/// capacity)`.
template <class Matters, class Visit>
void for_each_axial(const Stack& stack, Matters matters, Visit visit) {
  thread_local std::vector<Section> memory;
  const std::size_t count = stack.top - stack.solid_from + 1;
  memory.resize(std::max(memory.size(), count));
  const auto sections = std::span(memory).first(count);
  find_net_forces(stack, sections);
  accumulate_downward(stack, sections);
  const auto share = [&](Fixed force, Wide capacity) {
    return force > 0 && matters(force, capacity) ? ratio(force, capacity) : 0;
  };
  for (std::size_t i = 0; i < count; ++i) {
    const auto& [material, force, braces] = sections[i];
    if (material->anchor || braces == std::ssize(sides)) continue;
    // Each solid beside a block doubles what it bears.
    AxialUtilisation found{share(force, Wide{material->bearing} << braces)};
    if (i + 1 < count) {
      const Fixed bond = std::min(material->bond, sections[i + 1].material->bond);
      found.tearing = share(-sections[i + 1].force, Wide{pull_per_bond} * bond << braces);
    }
    visit(i, found);
  }
}

/// Whether a block's axial utilisation may pass `suspect_point`.
bool may_be_strained_axially(const Stack& stack) {
  if (!stack.has_solid()) return false;
  const Materials& materials = stack.field->materials();
  if (stack.material != air && materials[stack.material].anchor) return false;
  const Fixed bearing = materials.charred(stack.weakest_bearing).bearing / suspects_per_limit;
  const Fixed pull = pull_per_bond * materials.charred(stack.weakest_bond).bond / suspects_per_limit;
  // No force in a stack exceeds its load.
  const bool may_be_pulled = (stack.hangs() || (stack.has_anchor() && stack.bottom != 0)) && stack.load > pull;
  if (stack.load <= bearing && !may_be_pulled) return false;
  // Deep ground is heavy, but only what is above its lowest bare block counts.
  const int bare = lowest_bare(stack);
  if (bare > stack.top || may_be_pulled) return bare <= stack.top;
  Fixed force = stack.load - stack.weight + stack.field->liquid_on(stack.spot, stack.top);
  for_each_material(stack, bare, stack.top, [&](int, const Material& material) { force += material.weight; });
  return force > bearing || stack.has_powder();
}

/// Whether all its ways toward the ground lead from another solid into foliage. A solve then looks for a firmer one.
bool relies_on_foliage(const Stack& stack) {
  if (stack.on_foliage || !stack.has_firm || !stack.hangs()) return stack.on_foliage;
  bool is_firm = false;
  for_each_joint(stack, [&](const Joint& joint) {
    if (is_firm || !is_parent(stack, joint)) return;
    is_firm = !stack.has_foliage && !joint.other.has_foliage;
    for (int height = joint.low; !is_firm && height <= joint.high; ++height)
      is_firm = !material_of(stack, height).foliage && !material_of(joint.other, height).foliage;
  });
  return !is_firm;
}

}  // namespace

bool is_braced(const Stack& stack, int low, int high) {
  int covering = 0;
  for_each_joint(stack, [&](const Joint& joint) { covering += joint.low <= low && joint.high >= high ? 1 : 0; });
  return covering == static_cast<int>(sides.size());
}

Fixed joint_utilisation(const Stack& stack) {
  if (!stack.hangs()) return 0;
  Wide shear = 0;
  for_each_joint(stack,
                 [&](const Joint& joint) { shear += is_parent(stack, joint) ? shear_strength(stack, joint) : 0; });
  return std::max(ratio(bending_demand(stack), Wide{stack.bending} << stack.bending_shift), ratio(stack.load, shear));
}

std::vector<AxialUtilisation> axial_utilisations(const Stack& stack) {
  if (!stack.has_solid()) return {};
  std::vector<AxialUtilisation> result(stack.top - stack.solid_from + 1);
  for_each_axial(
      stack, [](Fixed, Wide) { return true; }, [&](std::size_t i, AxialUtilisation found) { result[i] = found; });
  return result;
}

Strain screen(const Stack& stack) {
  Fixed worst = 0;
  if (stack.hangs()) {
    // The joints' shear strength is at least their bending capacity over the stack's height.
    const Wide ample = (Wide{stack.bending} << stack.bending_shift) / suspects_per_limit;
    if (bending_demand(stack) > ample || Wide{stack.load} * (stack.top - stack.bottom + 1) > ample)
      worst = joint_utilisation(stack);
  }
  if (worst <= breaking_point && may_be_strained_axially(stack)) {
    for_each_axial(
        stack, [](Fixed force, Wide capacity) { return Wide{force} * suspects_per_limit > capacity; },
        [&](std::size_t, AxialUtilisation found) { worst = std::max(worst, found.worst()); });
  }
  if (worst > breaking_point) return Strain::overloaded;
  return worst > suspect_point || relies_on_foliage(stack) ? Strain::suspect : Strain::slight;
}

std::vector<Fixed> block_stresses(const Stack& stack) {
  std::vector<Fixed> stresses(stack.top - stack.bottom + 1);
  if (!stack.held()) return stresses;
  std::vector<Fixed> from_sides(stresses.size());
  // Above this height a solid stands on the block below it; at or under it, it hangs.
  int bearing = stack.rests() ? stack.bottom - 1 : (stack.has_anchor() ? stack.lowest_anchor : stack.top);
  for_each_joint(stack, [&](const Joint& joint) {
    if (!stack.hangs() || !is_parent(stack, joint)) return;
    bearing = std::min(bearing, joint.low);
    for (int height = joint.low; height <= joint.high; ++height) {
      from_sides[height - stack.bottom] += material_of(joint.other, height).support / 4;
    }
  });
  for (int height = stack.bottom; height <= stack.top; ++height) {
    const Material& material = material_of(stack, height);
    if (material.anchor) continue;
    Fixed support = height == 0 ? fixed_one : 0;
    if ((height > stack.bottom || stack.on_stack) && (height > bearing || height < stack.solid_from)) {
      support = material_of(height > stack.bottom ? stack : *stack.below(), height - 1).support;
    }
    support = std::min(fixed_one, support + from_sides[height - stack.bottom]);
    stresses[height - stack.bottom] = material.weight * (fixed_one - support) >> fixed_bits;
  }
  return stresses;
}

}  // namespace cairn::sim
