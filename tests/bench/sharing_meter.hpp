#pragma once

#include <sys/prctl.h>

#include "client/timings.hpp"
#include "sim/workers.hpp"

namespace cairn::bench {

/// Measures how much of a one-thread run lies in loops that more threads would share.
class SharingMeter {
 public:
  static constexpr std::size_t many_cores = 32;

  explicit SharingMeter(sim::Workers& workers) : workers_(workers) {
    workers.watch([this](std::size_t tasks) { tasks > 0 ? enter(tasks) : leave(); });
    prctl(PR_SET_NAME, "serial");
  }
  ~SharingMeter() {
    workers_.watch({});
    prctl(PR_SET_NAME, "other");
  }
  SharingMeter(const SharingMeter&) = delete;
  SharingMeter& operator=(const SharingMeter&) = delete;

  [[nodiscard]] double shared_seconds() const { return shared_; }
  [[nodiscard]] double serial_share(double seconds) const { return 1 - shared_ / seconds; }
  /// Amdahl's bound: as if a loop's tasks were equal, and memory kept up.
  [[nodiscard]] double bound_on_many(double seconds) const { return seconds / (seconds - shared_ + on_many_); }

 private:
  void enter(std::size_t tasks) {
    if (depth_++ > 0) return;
    if (named_) prctl(PR_SET_NAME, "shared");
    tasks_ = tasks;
    loop_ = {};
  }
  void leave() {
    if (--depth_ > 0) return;
    const double seconds = loop_.seconds();
    if (named_) prctl(PR_SET_NAME, "serial");
    shared_ += seconds;
    on_many_ += seconds / static_cast<double>(std::min(tasks_, many_cores));
  }

  sim::Workers& workers_;
  /// With it, `perf report --comm serial` shows the code that is not shared.
  bool named_ = std::getenv("BENCH_NAME_THREAD") != nullptr;
  int depth_ = 0;
  std::size_t tasks_ = 0;
  Stopwatch loop_;
  double shared_ = 0, on_many_ = 0;
};

}  // namespace cairn::bench
