// Preloaded into the program, to make its writes and syncs fail when a test says so.
#include "tests/server/failing_disk.hpp"

#include <dlfcn.h>

#include <cerrno>
#include <cstdlib>

namespace {

bool must_fail() {
  static cairn::test::DiskSwitch& disk = cairn::test::DiskSwitch::in(std::getenv("DISK_SWITCH"));
  while (disk.stalled) usleep(1000);
  if (!disk.armed || disk.calls_left-- > 0) return false;
  ++disk.failures;
  return true;
}

template <class Result, class... Arguments>
Result fail_or_call(const char* name, int error, Arguments... arguments) {
  if (!must_fail()) return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
  errno = error;
  return -1;
}

}  // namespace

extern "C" {
ssize_t pwrite64(int file, const void* bytes, size_t size, off64_t offset) {
  return fail_or_call<ssize_t>("pwrite64", ENOSPC, file, bytes, size, offset);
}
int fsync(int file) { return fail_or_call<int>("fsync", EIO, file); }
int fdatasync(int file) { return fail_or_call<int>("fdatasync", EIO, file); }
}
