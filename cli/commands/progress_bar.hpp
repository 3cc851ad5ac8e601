#pragma once

#include <spdlog/fmt/fmt.h>
#include <unistd.h>

#include "core/timings.hpp"

namespace cairn::commands {

/// Drawn on standard error, if that is a terminal.
class ProgressBar {
 public:
  ~ProgressBar() {
    if (drawn_) std::fputs("\r\033[K", stderr);
  }

  /// `share` is from 0 to 1.
  void show(double share, std::uint64_t tick) {
    constexpr int width = 30;
    if (!on_terminal_ || since_drawn_.milliseconds() < 100) return;
    fmt::print(stderr, "\r[{:<{}}] tick {}", std::string(std::lround(share * width), '#'), width, tick);
    since_drawn_ = {};
    drawn_ = true;
  }

 private:
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  bool drawn_ = false;
  Stopwatch since_drawn_;
};

}  // namespace cairn::commands
