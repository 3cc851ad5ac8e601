#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace cairn {

/// Lowers the calling thread's priority. At 5 a tick gets three quarters of any core that both want, and at 10 nine
/// tenths.
inline void give_way_to_ticks(int niceness) {
  setpriority(PRIO_PROCESS, gettid(), std::min(getpriority(PRIO_PROCESS, getpid()) + niceness, 19));
}

}  // namespace cairn
