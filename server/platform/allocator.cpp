#include "server/platform/allocator.hpp"

#include <malloc.h>

#include "server/observe/metrics.hpp"

namespace cairn::server {

void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

void MemoryReturn::tend(std::size_t usual_bytes) {
  if (left_.valid() && !is_done(left_)) return;
  const std::size_t resident = resident_bytes();
  least_since_ = std::min(left_.valid() ? left_.get() : least_since_, resident);
  // It locks each heap in turn, which may hold up a tick.
  if (resident <= std::max(usual_bytes, least_since_ + least_since_ / 8)) return;
  left_ = thread_.start([] {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    return resident_bytes();
  });
}

}  // namespace cairn::server
