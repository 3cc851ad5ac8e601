#pragma once

#include <sys/prctl.h>

#include "core/timings.hpp"
#include "sim/parallel/workers.hpp"

namespace cairn::bench {

/// Measures how much of a one-thread run lies in loops that more threads would share.
class SharingMeter {
 public:
  static constexpr int many_cores = 32;

  explicit SharingMeter(sim::Workers& workers) : workers_(workers) {
    workers.watch([this](std::size_t tasks) { tasks > 0 ? enter() : leave(); }, many_cores);
    prctl(PR_SET_NAME, "serial");
  }
  ~SharingMeter() {
    workers_.watch({}, 1);
    prctl(PR_SET_NAME, "other");
  }
  SharingMeter(const SharingMeter&) = delete;
  SharingMeter& operator=(const SharingMeter&) = delete;

  [[nodiscard]] double serial_share(double seconds) const { return 1 - shared_ / seconds; }

 private:
  void enter() {
    if (depth_++ > 0) return;
    if (named_) prctl(PR_SET_NAME, "shared");
    loop_ = {};
  }
  void leave() {
    if (--depth_ > 0) return;
    const double seconds = loop_.seconds();
    if (named_) prctl(PR_SET_NAME, "serial");
    shared_ += seconds;
  }

  sim::Workers& workers_;
  /// With it, `perf report --sort comm,sym` tells serial code from shared.
  bool named_ = std::getenv("BENCH_NAME_THREAD") != nullptr;
  int depth_ = 0;
  Stopwatch loop_;
  double shared_ = 0;
};

}  // namespace cairn::bench
