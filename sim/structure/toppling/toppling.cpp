// From each seed, a descent lowers the cut and grows the piece that is joined above it, keeping its mass and its feet.
// It checks the balance only at cuts where that can have got worse, and ends when the piece holds an anchor or meets
// the floor. Seeds go from the highest, and a descent stops where an earlier one had the same piece, so a building is
// searched about once however many seeds it has.
#include "sim/structure/toppling/toppling.hpp"

#include <map>
#include <utility>

#include "sim/grid/flooding.hpp"
#include "sim/structure/graph/stack_table.hpp"

namespace cairn::sim {
namespace {

/// Seeds in one task share what they have searched, so a large batch repeats less, but keeps more notes.
constexpr std::size_t smallest_batch = 1024, largest_batch = 120'000;
/// How often a search asks whether it is on wide ground.
constexpr std::size_t feet_between_looks = 16;
/// So many seeds in a row at one height suggest a plain.
constexpr std::size_t plain_run = 64;

/// Calls `visit(other, the highest cut at which the two are in one piece)`.
template <class Visit>
void for_each_tie(const Stack& stack, Visit visit) {
  const int grounded = stack.grounding_height();
  for_each_joint(stack, [&](const Joint& joint) { visit(joint.other, std::max(joint.high, grounded)); });
  if (stack.on_stack) visit(*stack.below(), std::max<int>(stack.below()->top, stack.below()->grounding_height()));
  if (stack.under_stack) visit(*stack.above(), std::max<int>(stack.top, grounded));
}

/// The lowest cut at which a stack stands on the ground. Under that, it belongs to its piece whole.
int lowest_footing(const Stack& stack) {
  const bool on_ground = stack.on_stack && stack.below()->grounding_height() < stack.bottom;
  return on_ground ? stack.bottom : stack.grounding_height() + 1;
}

/// Tells from one layer of one column that a piece stands on too many feet to topple, at that cut or any lower. In
/// terrain nearly all do, and this spares a search the visit to each foot.
class WideGround {
 public:
  bool holds(const Stack& stack, int cut) {
    if (cut < stack.solid_from || cut > stack.top) return false;
    const StackField& field = *stack.field;
    Layer& layer = recent_[(field.pos().x & 1) + 2 * (field.pos().z & 1)];
    if (layer.field != &field || layer.cut != cut) {
      layer = {&field, cut, field.rooted_at(cut)};
      if (is_wide(layer.rooted)) layer.untried = field.solids_at(cut);
    }
    if (layer.untried.has(stack.spot)) {
      Footprint joined;
      joined.add(stack.spot);
      flood(joined, layer.untried, {bit(chunk_index(stack.spot))});
      layer.untried -= joined;
      if (is_wide(Footprint(joined) &= layer.rooted)) layer.wide |= joined;
    }
    return layer.wide.has(stack.spot);
  }

 private:
  struct Layer {
    const StackField* field = nullptr;
    int cut = 0;
    Footprint rooted{}, untried{}, wide{};
  };

  static bool is_wide(const Footprint& feet) { return std::cmp_greater(feet.count(), widest_footing); }

  std::array<Layer, 4> recent_{};
};

/// Grows the piece around a seed downward, cut by cut.
class Descent {
 public:
  Descent(LeanSearch& found, const IsSure& is_sure) : found_(found), is_sure_(is_sure) {}

  void run(const Stack& seed, int first_cut) {
    start(seed);
    cut_ = first_cut;
    if (std::ssize(later_) < first_cut) later_.resize(first_cut);
    joining_.push_back(&seed);
    while (cut_ > highest_anchor_ && grow()) {
      // While only the feet grow longer, the centre of mass moves toward them.
      lower_cut(stands() ? std::max(next_joining(), next_loss_of_a_foot()) : cut_ - 1);
    }
  }

  /// If so, a descent from there would find nothing.
  bool is_on_wide_ground(const Stack& seed, int cut) {
    return seed.bottom == 0 && (!is_sure_ || is_sure_(seed)) && wide_ground_.holds(seed, cut);
  }

 private:
  struct Visit {
    std::uint32_t descent = 0;
    int height = -1;
  };
  /// The part of a foot's stack above the cut, weighed lazily from the top.
  struct Leg {
    int lowest_cut;
    int weighed_to;
    Fixed weight = 0;
  };

  void start(const Stack& seed) {
    ++descent_;
    origin_ = cell_of(seed, 0);
    whole_ = {};
    highest_anchor_ = 0;
    joining_.clear();
    for (; highest_later_ >= lowest_later_; --highest_later_) later_[highest_later_].clear();
    highest_later_ = 0;
    lowest_later_ = INT32_MAX;
    feet_.clear();
    legs_.clear();
  }

  /// Takes in all that is joined at the cut. Returns false if no cut from here down needs looking at.
  bool grow() {
    for (std::size_t next = 0; next < joining_.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
      const Stack& stack = *joining_[next];
      Visit& visit = visits_[&stack];
      if (visit.descent == descent_) continue;
      if (visit.height >= cut_) return false;  // An earlier descent had this very piece.
      visit = {descent_, cut_};
      if (is_sure_ && !is_sure_(stack)) {
        found_.unsure.push_back(stack.field->pos());
        return false;
      }
      // A piece that holds an anchor cannot topple.
      highest_anchor_ = std::max<int>(highest_anchor_, stack.highest_anchor);
      if (highest_anchor_ >= cut_) return false;
      if (stack.bottom == 0 && feet_.size() % feet_between_looks == 1 && wide_ground_.holds(stack, cut_)) return false;

      const Foot foot{&stack, cell_of(stack, 0) - origin_};
      if (lowest_footing(stack) > cut_) {
        whole_.add(stack.weight, foot.offset);
      } else {
        feet_.push_back(foot);
        legs_.push_back({lowest_footing(stack), stack.top + 1});
      }
      for_each_tie(stack, [&](const Stack& other, int tied_up_to) {
        if (tied_up_to >= cut_) {
          joining_.push_back(&other);
        } else if (tied_up_to > highest_anchor_) {
          later_[tied_up_to].push_back(&other);
          highest_later_ = std::max(highest_later_, tied_up_to);
          lowest_later_ = std::min(lowest_later_, tied_up_to);
        }
      });
      // It stands for as long as it keeps all of these feet, so the rest of a wide building need not be searched.
      if (feet_.size() > widest_footing) {
        const int next_cut = next_loss_of_a_foot();
        if (highest_anchor_ >= next_cut) return false;
        lower_cut(next_cut);
      }
    }
    joining_.clear();
    return true;
  }

  /// The highest cut at which more joins, or 0.
  int next_joining() {
    while (highest_later_ >= lowest_later_ && later_[highest_later_].empty()) --highest_later_;
    return highest_later_ >= lowest_later_ ? highest_later_ : 0;
  }

  [[nodiscard]] int next_loss_of_a_foot() const {
    return legs_.empty() ? 0 : std::ranges::max(legs_, {}, &Leg::lowest_cut).lowest_cut - 1;
  }

  /// Lets in what is joined at the new cut, and drops the feet that no longer reach the ground.
  void lower_cut(int height) {
    cut_ = height;
    while (next_joining() >= std::max(cut_, 1)) {
      append(joining_, later_[highest_later_]);
      later_[highest_later_].clear();
    }
    for (std::size_t i = 0; i < feet_.size();) {
      if (legs_[i].lowest_cut <= cut_) {
        ++i;
        continue;
      }
      whole_.add(feet_[i].stack->weight, feet_[i].offset);
      feet_[i] = feet_.back();
      legs_[i] = legs_.back();
      feet_.pop_back();
      legs_.pop_back();
    }
  }

  static Fixed weigh(const Stack& stack, Leg& leg, int height) {
    if (stack.material != air && !stack.has_powder()) {
      return stack.weight - material_of(stack, height).weight * (height - stack.bottom);
    }
    if (leg.weighed_to > stack.top) leg.weight = stack.field->liquid_on(stack.spot, stack.top);
    while (leg.weighed_to > height) leg.weight += material_of(stack, --leg.weighed_to).weight;
    return leg.weight;
  }

  /// Whether the piece is sure not to lean at this cut. Records it if it topples.
  bool stands() {
    if (feet_.empty()) return true;
    Mass mass = whole_;
    for (std::size_t i = 0; i < feet_.size(); ++i) mass.add(weigh(*feet_[i].stack, legs_[i], cut_), feet_[i].offset);
    if (is_balanced(mass, feet_)) return true;
    const Lean lean = lean_of(mass, feet_, cut_);
    if (lean.utilisation > suspect_point) found_.leans.push_back(lean);
    return false;
  }

  LeanSearch& found_;
  const IsSure& is_sure_;
  WideGround wide_ground_;
  StackTable<Visit> visits_;
  std::uint32_t descent_ = 0;

  CellPos origin_;
  Mass whole_;
  int cut_ = 0;
  int highest_anchor_ = 0;
  std::vector<const Stack*> joining_;
  std::vector<std::vector<const Stack*>> later_;  ///< By the cut at which each joins.
  int lowest_later_ = INT32_MAX, highest_later_ = 0;
  std::vector<Foot> feet_;
  std::vector<Leg> legs_;
};

}  // namespace

LeanSearch find_leans(const Seeds& seeds, Workers& workers, const IsSure& is_sure) {
  const std::size_t batch_size = std::clamp(seeds.stacks.size() / workers.threads() + 1, smallest_batch, largest_batch);
  const auto searches =
      workers.gather_batches<LeanSearch>(std::span(seeds.stacks), batch_size, [&](auto batch, auto& found) {
        // Highest first, since a search ends where it meets one that passed at the same cut or above.
        std::map<int, std::vector<const Stack*>, std::greater<>> seeds_by_cut;
        Descent descent(found.emplace_back(), is_sure);
        int last_cut = 0;
        std::size_t level_run = 0;
        for (const Stack* seed : batch) {
          if (seed->grounding == unreached) continue;
          const int cut = std::max(std::min<int>(seeds.highest_cut, seed->top), seed->grounding_height());
          if (cut <= std::max<int>(0, seed->highest_anchor)) continue;
          // On a plain, one look does for a whole column, and its seeds need not be kept.
          level_run = std::exchange(last_cut, cut) == cut ? level_run + 1 : 0;
          if (level_run < plain_run || !descent.is_on_wide_ground(*seed, cut)) seeds_by_cut[cut].push_back(seed);
        }
        for (const auto& [cut, level] : seeds_by_cut) {
          for (const Stack* seed : level) descent.run(*seed, cut);
        }
      });
  LeanSearch all;
  for (const LeanSearch& search : searches) {
    all.leans.insert(all.leans.end(), search.leans.begin(), search.leans.end());
    all.unsure.insert(all.unsure.end(), search.unsure.begin(), search.unsure.end());
  }
  std::ranges::sort(all.leans);
  all.leans.erase(std::unique(all.leans.begin(), all.leans.end()), all.leans.end());
  return all;
}

std::vector<PiecePart> piece_above(const Stack& foot, int height) {
  std::vector<PiecePart> parts;
  StackTable<bool> taken;
  const auto take = [&](const Stack& stack) {
    if (std::exchange(taken[&stack], true)) return;
    const bool is_foot = lowest_footing(stack) <= height;
    parts.push_back({&stack, is_foot ? height : stack.bottom, is_foot});
  };
  take(foot);
  for (std::size_t next = 0; next < parts.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
    for_each_tie(*parts[next].stack, [&](const Stack& other, int tied_up_to) {
      if (tied_up_to >= height) take(other);
    });
  }
  return parts;
}

}  // namespace cairn::sim
