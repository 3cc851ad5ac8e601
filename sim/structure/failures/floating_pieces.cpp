// A union-find over the floating stacks, which all threads join at once without a lock.
#include "sim/structure/failures/floating_pieces.hpp"

#include <atomic>
#include <memory>
#include <unordered_map>

#include "sim/structure/graph/stack_field.hpp"

namespace cairn::sim {
namespace {

/// Disjoint sets that threads join at once. The root of each is its least member, whatever the order of joining.
class SharedSets {
 public:
  explicit SharedSets(std::size_t size) : parents_(std::make_unique_for_overwrite<std::uint32_t[]>(size)) {}

  void start(std::uint32_t member) { parents_[member] = member; }
  std::uint32_t root(std::uint32_t member) {
    while (true) {
      const std::uint32_t parent = parent_of(member).load(std::memory_order_relaxed);
      const std::uint32_t grandparent = parent_of(parent).load(std::memory_order_relaxed);
      if (grandparent == parent) return parent;
      parent_of(member).store(grandparent, std::memory_order_relaxed);
      member = grandparent;
    }
  }
  void join(std::uint32_t one, std::uint32_t other) {
    while (true) {
      one = root(one);
      other = root(other);
      if (one == other) return;
      std::uint32_t greater = std::max(one, other);
      if (parent_of(greater).compare_exchange_weak(greater, std::min(one, other), std::memory_order_relaxed)) return;
    }
  }

 private:
  std::atomic_ref<std::uint32_t> parent_of(std::uint32_t member) { return std::atomic_ref(parents_[member]); }

  std::unique_ptr<std::uint32_t[]> parents_;
};

/// The listed stacks of one field.
struct Listing {
  std::span<Stack* const> stacks;
  std::uint32_t first;
  std::vector<std::uint32_t> numbers{};  ///< By place in the field.
};

constexpr std::uint32_t unlisted = UINT32_MAX;

}  // namespace

std::vector<std::vector<const Stack*>> floating_pieces(std::span<Stack* const> stacks, Workers& workers) {
  std::vector<Listing> listings;
  std::unordered_map<const StackField*, std::size_t> listing_of;
  for (auto first = stacks.begin(); first != stacks.end();) {
    const StackField* field = (*first)->field;
    const auto last =
        std::partition_point(first, stacks.end(), [&](const Stack* each) { return each->field == field; });
    listing_of[field] = listings.size();
    listings.push_back({{first, last}, static_cast<std::uint32_t>(first - stacks.begin())});
    first = last;
  }
  const auto find_listing = [&](const StackField* field) -> const Listing* {
    const auto found = listing_of.find(field);
    return found == listing_of.end() ? nullptr : &listings[found->second];
  };
  constexpr std::size_t stacks_worth_sharing = 512;
  const std::size_t batch = stacks.size() >= stacks_worth_sharing ? 1 : SIZE_MAX;
  const auto for_each_floating = [&](auto visit) {
    workers.visit_all(listings, batch, [&](Listing& listing) {
      for (std::uint32_t number = listing.first; const Stack* stack : listing.stacks) {
        if (stack->floats()) visit(listing, *stack, number);
        ++number;
      }
    });
  };

  SharedSets sets(stacks.size());
  for_each_floating([&](Listing& listing, const Stack& stack, std::uint32_t number) {
    listing.numbers.resize(stack.field->places(), unlisted);
    listing.numbers[stack.field->place_of(stack)] = number;
    sets.start(number);
  });
  for_each_floating([&](const Listing& own, const Stack& stack, std::uint32_t number) {
    for_each_neighbour(stack, [&](const Stack& other) {
      if (!other.floats()) return;
      const Listing* listing = other.field == stack.field ? &own : find_listing(other.field);
      if (listing == nullptr) return;
      const std::uint32_t met = listing->numbers[other.field->place_of(other)];
      if (met < number) sets.join(number, met);
    });
  });
  std::vector<std::uint32_t> roots(stacks.size(), unlisted);
  for_each_floating([&](const Listing&, const Stack&, std::uint32_t number) { roots[number] = sets.root(number); });

  // A root comes before the rest of its piece, and its entry then holds the piece's number.
  std::vector<std::vector<const Stack*>> pieces;
  for (std::uint32_t number = 0; number < stacks.size(); ++number) {
    const std::uint32_t root = roots[number];
    if (root == unlisted) continue;
    if (root == number) {
      roots[root] = static_cast<std::uint32_t>(pieces.size());
      pieces.emplace_back();
    }
    pieces[roots[root]].push_back(stacks[number]);
  }
  return pieces;
}

}  // namespace cairn::sim
