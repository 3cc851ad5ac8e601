#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

namespace cairn::test {

/// Shared through a file between a test and a program into which failing_disk.cpp is preloaded.
struct DiskSwitch {
  std::atomic<bool> armed, stalled;
  std::atomic<int> calls_left, failures;

  /// The file must be large enough.
  static DiskSwitch& in(const char* path) {
    const int file = open(path, O_RDWR | O_CLOEXEC);
    void* memory = mmap(nullptr, sizeof(DiskSwitch), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return *static_cast<DiskSwitch*>(memory);
  }

  void fail_after(int calls) {
    failures = 0;
    calls_left = calls;
    armed = true;
  }
  void heal() { armed = stalled = false; }
};

}  // namespace cairn::test
