#pragma once

#include <new>
#include <vector>

namespace cairn::sim {

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Pages straight from the system, huge ones if it has them. Throws std::bad_alloc.
void* map_pages(std::size_t bytes);
void unmap_pages(void* memory, std::size_t bytes);

/// A solve touches tens of megabytes once. The faults of small pages would be a quarter of its time, and the heap would
/// keep what it frees. This also leaves plain numbers as it finds them, where a vector would write zeros.
template <class Item>
struct LargeAllocator {
  using value_type = Item;  // NOLINT(readability-identifier-naming): the standard's name.

  LargeAllocator() = default;
  template <class Other>
  explicit LargeAllocator(const LargeAllocator<Other>&) {}
  bool operator==(const LargeAllocator&) const = default;

  Item* allocate(std::size_t count) {
    if (is_huge(count)) return static_cast<Item*>(map_pages(count * sizeof(Item)));
    return std::allocator<Item>().allocate(count);
  }
  void deallocate(Item* items, std::size_t count) {
    is_huge(count) ? unmap_pages(items, count * sizeof(Item)) : std::allocator<Item>().deallocate(items, count);
  }
  template <class Made>
  void construct(Made* item) {
    ::new (item) Made;
  }

 private:
  static bool is_huge(std::size_t count) { return count * sizeof(Item) >= huge_page; }
};

template <class Item>
using LargeArray = std::vector<Item, LargeAllocator<Item>>;

}  // namespace cairn::sim
