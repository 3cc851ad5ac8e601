// Times whole scenes, and prints a table. Usage: scene_bench [--quick] [--large] [SCENE...]
//
// --quick makes only the one-thread run, and shows its phases; with --large, at ten times the size.
#include <cstdio>
#include <cstring>
#include <map>

#include "sim/simulation.hpp"
#include "tests/bench/sharing_meter.hpp"
#include "tests/bench/workloads.hpp"

namespace {

using namespace cairn;

constexpr int large = 10;

struct Run {
  Timings tick_ms;
  double seconds = 0, serial_share = 0, bound = 0;
  std::uint64_t hash = 0;
  std::map<std::string_view, double> phase_seconds;
};

/// The best of several copies of 32 MiB, 64 KiB at a time.
double copy_ms() {
  constexpr std::size_t size = 32 << 20, stretch = 1 << 16;
  const std::vector<char> source(size, 1);
  std::vector<char> target(size, 2);
  void* (*volatile copy)(void*, const void*, std::size_t) = std::memcpy;  // Or the unread copy is optimised away.
  Timings ms;
  for (int attempt = 0; attempt < 9; ++attempt) {
    const Stopwatch watch;
    for (std::size_t at = 0; at < size; at += stretch) copy(&target[at], &source[at], stretch);
    ms.add(watch.milliseconds());
  }
  return ms.percentile(0);
}

Run measure(const bench::Workload& workload, int scale, int threads, bool time_phases = false) {
  Run run;
  Stopwatch phase;
  sim::Settings settings{threads};
  if (time_phases)
    settings.after_phase = [&](std::string_view name) {
      run.phase_seconds[name] += std::exchange(phase, {}).seconds();
    };
  sim::Simulation simulation(workload.make(scale), settings);
  simulation.run_to(workload.untimed_ticks);
  run.phase_seconds.clear();
  std::optional<bench::SharingMeter> meter;
  if (threads == 1) meter.emplace(simulation.workers());
  while (std::cmp_less(run.tick_ms.count(), workload.ticks) && !simulation.at_rest()) {
    const Stopwatch tick = phase = {};
    simulation.step();
    const double seconds = tick.seconds();
    run.seconds += seconds;
    run.tick_ms.add(1000 * seconds);
  }
  if (meter) {
    run.serial_share = meter->serial_share(run.seconds);
    run.bound = meter->bound_on_many(run.seconds);
  }
  meter.reset();
  run.hash = simulation.hash();
  return run;
}

void print_start_of_row(std::string_view name, const Run& run) {
  std::printf("| %-6s | %6llu | %9.4f | %8.2f | %5.1f%% | %4.1f |", std::string(name).c_str(),
              static_cast<unsigned long long>(run.tick_ms.count()),
              1000 * run.seconds / static_cast<double>(run.tick_ms.count()), run.tick_ms.percentile(100),
              100 * run.serial_share, run.bound);
}

void print_phases(const bench::Workload& workload, int scale) {
  const Run run = measure(workload, scale, 1, true);
  print_start_of_row(workload.name, run);
  std::printf(" %016llx", static_cast<unsigned long long>(run.hash));
  for (const auto& [name, seconds] : run.phase_seconds) {
    if (seconds > run.seconds / 25) std::printf(", %s %.0f%%", std::string(name).c_str(), 100 * seconds / run.seconds);
  }
  std::puts("");
}

void print_row(const bench::Workload& workload) {
  const Run one = measure(workload, 1, 1);
  const Run all = measure(workload, 1, sim::Workers::available());
  if (one.hash != all.hash) throw std::runtime_error("the thread count changed the hash");
  const Run longer = measure(workload, large, 1);
  print_start_of_row(workload.name, one);
  std::printf(" %4.2f | %5.2f | %5.1f%% |\n", one.seconds / all.seconds,
              longer.seconds / one.seconds / (workload.work_grows ? large : 1), 100 * longer.serial_share);
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string_view> names(argv + 1, argv + argc);
  const bool quick = std::erase(names, "--quick") > 0;
  const int scale = std::erase(names, "--large") > 0 ? large : 1;
  if (names.empty()) std::ranges::transform(bench::workloads(), std::back_inserter(names), &bench::Workload::name);
  if (!quick) {
    std::printf("A copy of 32 MiB takes %.2f ms. The kernels are %s.\n\n", copy_ms(),
                sim::supported_kernels().front().name.c_str());
    std::printf(
        "| Scene | Ticks | Mean, ms | Worst, ms | Serial | Bound on 32 | Speed-up on %d | 10x: cost / work | 10x: "
        "serial |\n"
        "|---|---|---|---|---|---|---|---|---|\n",
        sim::Workers::available());
  }
  for (const std::string_view name : names) {
    quick ? print_phases(bench::workload(name), scale) : print_row(bench::workload(name));
    std::fflush(stdout);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
