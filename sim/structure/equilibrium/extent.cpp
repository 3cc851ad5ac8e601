// It spreads from the seed, nearest first, to every stack that is not ground. It also crosses powder, so that a change
// in what stands on a pile has what bears the pile solved again. Then one of three things happens:
//
// - It has grown too large, and stops. The last quarter is not judged, and only passes on its loads.
// - The ground that it met turns out to end soon, as the solid parts of a model do. Then it takes all of that.
// - Or else it takes a margin of ground. A rigid hold beside a loaded block draws force to it, so holds must be
//   some way off, and what is near them is not judged.
#include "sim/structure/equilibrium/extent.hpp"

namespace cairn::sim {
namespace {

constexpr std::size_t most_joined_per_block = 3, least_joined = 1024;
/// In steps from the structure. A large one gets a wider margin, up to half of its own size.
constexpr std::size_t narrowest_margin = 4, widest_margin = 16;
constexpr int unjudged_depth = 3, never = INT16_MAX;

bool can_break(const Stack& stack) { return stack.held() && highest_breakable(stack) >= stack.solid_from; }

}  // namespace

Extent::Extent(const Structure& structure, const Stack& seed, std::size_t most_blocks, const IsBusy& is_busy,
               bool may_be_wet)
    : structure_(structure), ground_(structure), heads_(structure.world()), may_be_wet_(may_be_wet) {
  add(seed, ground_.base_of(seed, false));
  spread(most_blocks, is_busy);
  const auto is_all_taken = [](const Member& member) { return member.base == lowest_breakable(*member.stack); };
  if (end_ != End::whole || (!has_met_ground_ && std::ranges::all_of(members_, is_all_taken))) return;
  const std::vector<const Stack*> joined =
      find_all_joined(std::min(most_joined_per_block * blocks_ + least_joined, Region::most_blocks));
  if (joined.empty()) {
    add_margin(Region::most_blocks + Region::most_blocks / 4);
    return;
  }
  for (const Stack* stack : joined) add(*stack, lowest_breakable(*stack));
  spread(most_blocks, is_busy);
}

void Extent::spread(std::size_t most_blocks, const IsBusy& is_busy) {
  for (; spread_to_ < waiting_.size() && blocks_ <= most_blocks; ++spread_to_) {
    const Stack& stack = *members_[waiting_[spread_to_]].stack;
    if (is_busy && is_busy(cell_of(stack, highest_breakable(stack)))) {
      end_ = End::busy;
      return;
    }
    add_wet_walls(stack);
    for_each_partner(stack, members_[waiting_[spread_to_]].base, [&](const Stack& other) { consider(other); });
  }
  if (spread_to_ == waiting_.size()) return;
  end_ = End::cut;
  for (std::size_t blocks = 0; Member & member : members_) {
    if (blocks > blocks_ / 4 * 3) member.judged_from = never;
    blocks += member.stack->top - member.base + 1;
  }
}

std::vector<const Stack*> Extent::find_all_joined(std::size_t most_blocks) {
  std::vector<const Stack*> joined;
  StackTable<bool> is_seen;
  std::size_t blocks = 0;
  const auto see = [&](const Stack& stack) {
    if (std::exchange(is_seen[&stack], true) || !ground_.has(stack.field->pos()) || !can_break(stack)) return;
    joined.push_back(&stack);
    blocks += stack.top - lowest_breakable(stack) + 1;
  };
  for (const Member& member : members_) see(*member.stack);
  for (std::size_t next = 0; next < joined.size() && blocks <= most_blocks; ++next)
    for_each_partner(*joined[next], lowest_breakable(*joined[next]), see);
  probed_ = std::ssize(joined);
  if (blocks > most_blocks) joined.clear();
  return joined;
}

void Extent::add_margin(std::size_t most_blocks) {
  const std::size_t ample = blocks_ + blocks_ / 2;
  for (std::size_t next = 0, step = 1; step <= (blocks_ < ample ? widest_margin : narrowest_margin); ++step) {
    for (const std::size_t end = members_.size(); next < end && blocks_ <= most_blocks; ++next) {
      const Member from = members_[next];
      // The margin goes as deep as a foundation, also beside what hangs from it.
      const int base = from.base - (step == 1 && from.base == from.stack->solid_from ? foundation_depth : 0);
      for_each_partner(*from.stack, from.base, [&](const Stack& other) {
        if (find(other) != nullptr || !ground_.has(other.field->pos()) || !can_break(other) || !is_massive(other) ||
            other.is_suspect()) {
          return;
        }
        Member& added = add(other, std::clamp(base, lowest_breakable(other), highest_breakable(other)));
        if (step > 1) added.judged_from = never;
      });
    }
  }
}

Extent::Member& Extent::add(const Stack& stack, int base) {
  std::uint32_t& note = notes_[&stack];
  if (note < first_member) {
    note = first_member + static_cast<std::uint32_t>(members_.size());
    members_.push_back({&stack, stack.top + 1});
  }
  Member& member = members_[note - first_member];
  if (base >= member.base) return member;
  blocks_ += std::exchange(member.base, base) - base;
  member.judged_from =
      base == lowest_breakable(stack) ? base : std::min(base + unjudged_depth, highest_breakable(stack));
  is_suspect_ = is_suspect_ || stack.is_suspect();
  waiting_.push_back(note - first_member);
  return member;
}

void Extent::consider(const Stack& stack) {
  if (notes_[&stack] != unseen) return;
  notes_[&stack] = left_out;
  if (!ground_.has(stack.field->pos()) || !can_break(stack)) return;
  if (ground_.includes(stack)) {
    has_met_ground_ = true;
    add_wet_walls(stack);
  } else {
    add(stack, ground_.base_of(stack, false));
  }
}

void Extent::add_wet_walls(const Stack& stack) {
  if (!may_be_wet_) return;
  for_each_wet_face(stack, stack.solid_from, heads_, [&](int height, CellPos outward, const WetFace& wet) {
    if (!wet.is_suspect()) return;
    is_suspect_ = true;
    CellPos pos = cell_of(stack, height);
    for (int left = wet.thickness(); left > 0 && ground_.has(column_of(pos)); --left, pos = pos - outward) {
      const Stack* part = structure_.stack_at(pos);
      if (part == nullptr || !can_break(*part)) continue;
      if (!std::exchange(is_worked_at_depth_[part], true)) add(*part, ground_.base_of(*part, true));
      // The inside of a thick wall is too far from its faces to know where its foot is.
      if (outward.y == 0) add(*part, std::max(lowest_breakable(*part), height - foundation_depth));
    }
  });
}

}  // namespace cairn::sim
