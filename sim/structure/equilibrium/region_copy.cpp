// What is left out of an extent acts on it as the screen says. A stack that is nearer the ground holds it, one that
// hangs from it loads it, and any other does nothing.
#include "sim/structure/equilibrium/region_copy.hpp"

#include "sim/structure/loads/loads.hpp"

namespace cairn::sim {
namespace {

Grade grade_at(const Stack& stack, int height) {
  if (stack.material != air) return stack.material;
  const bool is_charred = stack.charred && stack.field->charred(stack.spot, height);
  return stack.field->material(stack.spot, height) | (is_charred ? charred_grade : 0);
}

class Copying {
 public:
  Copying(const Extent& extent, std::span<const Lean> leans, const Impacts& impacts, const Structure& structure)
      : extent_(extent), impacts_(impacts), burdens_(structure.burdens()), heads_(structure.world()) {
    for (const Lean& lean : leans) {
      if (lean.is_bonded && lean.utilisation > breaking_point) condemned_.insert(lean.footing);
    }
  }

  void add(const Extent::Member& member) {
    const Stack& stack = *member.stack;
    const auto is_anchor = [&](int height) {
      return height <= stack.highest_anchor && material_of(stack, height).anchor;
    };
    for (int low = member.base; low <= stack.top; ++low) {
      if (is_anchor(low)) continue;
      int high = low > stack.highest_anchor ? stack.top : low;
      while (high < stack.top && !is_anchor(high + 1)) ++high;
      add_strand(member, low, high);
      low = high;
    }
  }
  Region take() { return std::move(region_); }

 private:
  void add_strand(const Extent::Member& member, int low, int high) {
    const Stack& stack = *member.stack;
    low_ = low;
    high_ = high;
    first_ = static_cast<std::uint32_t>(region_.size());
    const Box box{cell_of(stack, low), cell_of(stack, high)};
    const bool leans = std::ranges::any_of(condemned_, [&](const Box& footing) { return footing.overlaps(box); });
    region_.strands.push_back(
        {box.low, high - low + 1, stack.generation, first_, stack.strain == Strain::overloaded || leans,
         std::clamp(member.judged_from, low, high + 1) - low, low == stack.solid_from && stack.has_powder()});
    for (int height = low; height <= high; ++height) region_.grades.push_back(grade_at(stack, height));

    if (low > stack.solid_from) {
      hold(low, lower_face, grade_at(stack, low - 1));
    } else if (low == 0 || stack.bottom == 0 || (stack.on_stack && stack.rests())) {
      hold(low, lower_face, low == 0 ? outside : air);
    }
    if (high < stack.top) hold(high, upper_face, grade_at(stack, high + 1));
    if (high == stack.top && stack.under_stack) push(high, up, -load_from_above(stack));
    for_each_joint(stack, [&](const Joint& joint) { add_joint(stack, joint); });
    if (extent_.may_be_wet()) add_liquid(stack);
    for (auto impact = impacts_.lower_bound(box.low); impact != impacts_.end() && box.contains(impact->first);
         ++impact) {
      const auto [weight, x, z, ticks] = impact->second;
      region_.loads.push_back({block_at(impact->first.y - stack.field->floor()), x, -weight, z});
      region_.struck.push_back(impact->first);
    }
    for (auto burden = burdens_.lower_bound(box.low); burden != burdens_.end() && box.contains(burden->first); ++burden)
      push(burden->first.y - stack.field->floor(), up, -burden->second);
  }

  void add_liquid(const Stack& stack) {
    for_each_wet_face(stack, low_, heads_, [&](int height, CellPos outward, const WetFace& wet) {
      if (height > high_) return;
      push(height, outward, -wet.push());
      bool& condemned = region_.strands.back().condemned;
      condemned = condemned || wet.screen() == Strain::overloaded;
    });
  }

  void add_joint(const Stack& stack, const Joint& joint) {
    const Stack& other = joint.other;
    const int low = std::max(low_, joint.low);
    int high = std::min(high_, joint.high);
    const Extent::Member* member = extent_.find(other);
    if (member == nullptr && is_child(stack, joint)) return add_child(stack, joint, low, high);
    if (member == nullptr && other.generation != 0 && !is_parent(stack, joint)) return;
    if (member != nullptr) high = std::min(high, std::max<int>(member->base - 1, other.highest_anchor));
    const Face face = face_of_side(std::ranges::find(sides, joint.step) - sides.begin());
    for (int height = low; height <= high; ++height) {
      if (member == nullptr || height < member->base || material_of(other, height).anchor)
        hold(height, face, grade_at(other, height));
    }
  }

  void add_child(const Stack& stack, const Joint& joint, int low, int high) {
    const Stack& child = joint.other;
    const JointShare share(child, shear_strength(stack, joint), joint.faces());
    const Fixed weight = share.of(child.load) / joint.faces();
    Region::Load load{.y = -weight};
    // Ground is thick and its arms are short, and a moment on each face would only bend the blocks there.
    if (extent_.end() == Extent::End::cut) {
      load.about_x = share.of(child.moment_z) / joint.faces() + weight * joint.step.z;
      load.about_z = -(share.of(child.moment_x) / joint.faces() + weight * joint.step.x);
    }
    for (int height = low; height <= high; ++height) region_.loads.emplace_back(load).block = block_at(height);
  }

  [[nodiscard]] std::uint32_t block_at(int height) const { return first_ + (height - low_); }
  void hold(int height, Face face, Grade holder) { region_.holds.push_back({block_at(height), face, holder}); }
  void push(int height, CellPos along, Fixed force) {
    if (force != 0) region_.loads.push_back({block_at(height), along.x * force, along.y * force, along.z * force});
  }

  const Extent& extent_;
  const Impacts& impacts_;
  const Burdens& burdens_;
  Heads heads_;
  std::set<Box> condemned_;
  Region region_;
  // Of the strand in hand.
  int low_ = 0, high_ = 0;
  std::uint32_t first_ = 0;
};

/// The part's blocks must come after all of the region's.
void append_part(Region& region, const Region& part) {
  const auto first = static_cast<std::uint32_t>(region.size());
  for (const Region::Strand& strand : part.strands) region.strands.emplace_back(strand).first += first;
  for (const Region::Hold& hold : part.holds) region.holds.emplace_back(hold).block += first;
  for (const Region::Load& load : part.loads) region.loads.emplace_back(load).block += first;
  append(region.grades, part.grades);
  append(region.struck, part.struck);
}

}  // namespace

Region copy_region(const Extent& extent, std::span<const Lean> leans, const Impacts& impacts,
                   const Structure& structure, Workers& workers) {
  // A task takes a slab across x, since that is what blocks are numbered by first.
  constexpr int slab_bits = 4;
  using Entry = std::pair<CellPos, const Extent::Member*>;
  std::map<int, std::vector<Entry>> by_slab;
  for (const Extent::Member& member : extent.members()) {
    const CellPos bottom = cell_of(*member.stack, member.base);
    by_slab[bottom.x >> slab_bits].emplace_back(bottom, &member);
  }
  std::vector<std::vector<Entry>> slabs;
  slabs.reserve(by_slab.size());
  for (auto& entry : by_slab) slabs.push_back(std::move(entry.second));
  std::vector<Region> parts(slabs.size());
  workers.for_each(slabs.size(), [&](std::size_t i) {
    std::ranges::sort(slabs[i], UprightOrder{}, &Entry::first);
    Copying copying(extent, leans, impacts, structure);
    for (const Entry& entry : slabs[i]) copying.add(*entry.second);
    parts[i] = copying.take();
  });
  Region region;
  region.strands.reserve(extent.members().size());
  for (const Region& part : parts) append_part(region, part);
  return region;
}

}  // namespace cairn::sim
