#pragma once

#include "server/paging/background.hpp"

namespace cairn::server {

/// A tick frees megabytes that the next wants again, and glibc would have them fault in anew each time.
void keep_freed_memory();

/// What one thread has freed is of no use to another, and glibc gives back only the ends of its heaps. So a process
/// would keep the sum of each thread's worst moment.
class MemoryReturn {
 public:
  /// For each tick. Has what is free given back, if the process is larger than this and has grown since the last time.
  void tend(std::size_t usual_bytes);

 private:
  std::size_t least_since_ = 0;
  std::future<std::size_t> left_;
  Background thread_{1};
};

}  // namespace cairn::server
