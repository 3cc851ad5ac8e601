#pragma once

#include <sys/mman.h>

#include <new>
#include <vector>

namespace cairn::sim {

/// A solve touches tens of megabytes once, and then the faults of small pages would be a quarter of its time. So this
/// asks for huge pages. It also leaves plain numbers as it finds them, where a vector would write zeros.
template <class Item>
struct LargeAllocator {
  using value_type = Item;  // NOLINT(readability-identifier-naming): the standard's name.

  LargeAllocator() = default;
  template <class Other>
  explicit LargeAllocator(const LargeAllocator<Other>&) {}
  bool operator==(const LargeAllocator&) const = default;

  Item* allocate(std::size_t count) {
    const std::size_t bytes = count * sizeof(Item);
    void* memory = ::operator new(bytes, alignment_for(count));
#ifdef MADV_HUGEPAGE
    if (bytes >= huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return static_cast<Item*>(memory);
  }
  void deallocate(Item* items, std::size_t count) { ::operator delete(items, alignment_for(count)); }
  template <class Made>
  void construct(Made* item) {
    ::new (item) Made;
  }

 private:
  static constexpr std::size_t huge_page = std::size_t{2} << 20;

  static std::align_val_t alignment_for(std::size_t count) {
    return std::align_val_t{count * sizeof(Item) >= huge_page ? huge_page : alignof(Item)};
  }
};

template <class Item>
using LargeArray = std::vector<Item, LargeAllocator<Item>>;

}  // namespace cairn::sim
