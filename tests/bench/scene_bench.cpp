// Times whole scenes, and prints a table. Usage: scene_bench [--phases | --serial] [--large] [SCENE...]
//
// For profiling, --phases and --serial each make one run on one thread; with --large, at ten times the size.
#include <cstdio>
#include <cstring>
#include <map>

#include "sim/engine/engine.hpp"
#include "tests/bench/sharing_meter.hpp"
#include "tests/bench/workloads.hpp"

namespace {

using namespace cairn;

constexpr int large = 10;

using Phases = std::map<std::string_view, double>;

struct Run {
  Timings tick_ms;
  double seconds = 0, serial_share = 0;
  std::uint64_t hash = 0;
  Phases phase_seconds, worst_phases;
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

enum class Detail : std::uint8_t { none, phases, sharing };

Run measure(const bench::Workload& workload, int scale, int threads, Detail detail) {
  Run run;
  Stopwatch phase;
  std::vector<std::pair<std::string_view, double>> laps;
  double worst = 0;
  sim::Settings settings{threads};
  if (detail == Detail::phases)
    settings.after_phase = [&](std::string_view name) { laps.emplace_back(name, std::exchange(phase, {}).seconds()); };
  sim::Engine simulation(workload.make(scale), settings);
  simulation.run_to(workload.untimed_ticks);
  std::optional<bench::SharingMeter> meter;
  if (detail == Detail::sharing) meter.emplace(simulation.workers());
  while (std::cmp_less(run.tick_ms.count(), workload.ticks) && !simulation.at_rest()) {
    laps.clear();
    const Stopwatch tick = phase = {};
    simulation.step();
    const double seconds = tick.seconds();
    run.seconds += seconds;
    run.tick_ms.add(1000 * seconds);
    for (const auto& [name, lap] : laps) run.phase_seconds[name] += lap;
    if (seconds > worst) std::tie(worst, run.worst_phases) = std::pair(seconds, Phases(laps.begin(), laps.end()));
  }
  if (meter) run.serial_share = meter->serial_share(run.seconds);
  meter.reset();
  run.hash = simulation.hash();
  return run;
}

/// On a shared machine, the quickest run is the one least disturbed.
Run best_of_three(const bench::Workload& workload, int threads) {
  const auto once = [&] { return measure(workload, 1, threads, Detail::none); };
  const std::array runs{once(), once(), once()};
  return *std::ranges::min_element(runs, {}, &Run::seconds);
}

void print_times(const bench::Workload& workload, const Run& run) {
  std::printf("| %-6s | %6llu | %8.3f | %7.2f |", std::string(workload.name).c_str(),
              static_cast<unsigned long long>(run.tick_ms.count()),
              1000 * run.seconds / static_cast<double>(run.tick_ms.count()), run.tick_ms.percentile(100));
}

void print_phases(const bench::Workload& workload, int scale, Detail detail) {
  const Run run = measure(workload, scale, 1, detail);
  print_times(workload, run);
  std::printf(" %016llx", static_cast<unsigned long long>(run.hash));
  if (detail == Detail::sharing) std::printf(", serial %.1f%%", 100 * run.serial_share);
  const auto print_shares = [](const Phases& phases, double whole) {
    for (const auto& [name, seconds] : phases) {
      if (seconds > whole / 25) std::printf(", %s %.0f%%", std::string(name).c_str(), 100 * seconds / whole);
    }
  };
  print_shares(run.phase_seconds, run.seconds);
  if (detail == Detail::phases) std::printf("; in the worst");
  print_shares(run.worst_phases, run.tick_ms.percentile(100) / 1000);
  std::puts("");
}

void print_row(const bench::Workload& workload) {
  const Run one = best_of_three(workload, 1);
  const Run all = best_of_three(workload, sim::Workers::available());
  const Run shared = measure(workload, 1, 1, Detail::sharing);
  if (one.hash != all.hash || one.hash != shared.hash) throw std::runtime_error("the thread count changed the hash");
  const Run longer = measure(workload, large, 1, Detail::none);
  const Run longer_shared = measure(workload, large, 1, Detail::sharing);
  print_times(workload, one);
  std::printf(" %4.2f | %5.1f%% | %5.1f%% | %5.2f |\n", one.seconds / all.seconds, 100 * shared.serial_share,
              100 * longer_shared.serial_share, longer.seconds / one.seconds / (workload.work_grows ? large : 1));
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string_view> names(argv + 1, argv + argc);
  Detail detail = std::erase(names, "--phases") > 0 ? Detail::phases : Detail::none;
  if (std::erase(names, "--serial") > 0) detail = Detail::sharing;
  const bool quick = detail != Detail::none;
  const int scale = std::erase(names, "--large") > 0 ? large : 1;
  if (names.empty()) std::ranges::transform(bench::workloads(), std::back_inserter(names), &bench::Workload::name);
  if (!quick) {
    std::printf("A copy of 32 MiB takes %.2f ms. The kernels are %s.\n\n", copy_ms(),
                sim::supported_kernels().front().name.c_str());
    std::printf(
        "| Scene | Ticks | Mean, ms | Worst, ms | Speed-up on %d | Serial | Serial at 10x | Cost / work at 10x |\n"
        "|---|---|---|---|---|---|---|---|\n",
        sim::Workers::available());
  }
  for (const std::string_view name : names) {
    quick ? print_phases(bench::workload(name), scale, detail) : print_row(bench::workload(name));
    std::fflush(stdout);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
