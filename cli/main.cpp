#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "cli/flags/command_line.hpp"
#include "core/assert.hpp"
#include "formats/input_error.hpp"
#include "server/observe/logging.hpp"
#include "server/platform/allocator.hpp"

namespace {

/// The usual soft limit of 1,024 open files would not admit a thousand clients.
void allow_many_sockets() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (const char* asked = std::getenv("CAIRN_ASSERTIONS")) cairn::assertions_on |= asked == std::string_view("true");
    cairn::server::start_logging("text", "info");
    allow_many_sockets();
    cairn::server::keep_freed_memory();
    std::signal(SIGXFSZ, SIG_IGN);  // A limit on a file's size is then a failed write, like a full disk.
    const int status = cairn::run_command_line(argc, argv);
    if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    cairn::server::report_failure(error.what());
    return dynamic_cast<const cairn::formats::InputError*>(&error) != nullptr ? cairn::bad_input : cairn::failed;
  }
}
