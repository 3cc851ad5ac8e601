#include "core/assert.hpp"

#include <cstdio>
#include <cstdlib>

namespace cairn {

#ifdef NDEBUG
bool assertions_on = false;
#else
bool assertions_on = true;
#endif

void fail_assertion(const char* invariant, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: a broken invariant: %s\n", file, line, invariant);
  std::abort();
}

}  // namespace cairn
