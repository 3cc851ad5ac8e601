#include "sim/structure/solver/large_array.hpp"

#include <sys/mman.h>

#include <memory>

namespace cairn::sim {
namespace {

std::size_t in_huge_pages(std::size_t bytes) { return (bytes + huge_page - 1) / huge_page * huge_page; }

}  // namespace

void* map_pages(std::size_t bytes) {
  // A huge page must be aligned, so one more is mapped, and the ends are given back.
  const std::size_t kept = in_huge_pages(bytes);
  std::size_t room = kept + huge_page;
  void* const mapped = mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  void* memory = mapped;
  std::align(huge_page, kept, memory, room);
  if (memory != mapped) munmap(mapped, kept + huge_page - room);
  munmap(static_cast<char*>(memory) + kept, room - kept);
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

void unmap_pages(void* memory, std::size_t bytes) { munmap(memory, in_huge_pages(bytes)); }

}  // namespace cairn::sim
